"""What a method returns for a graph."""

from dataclasses import dataclass, field

from data_contracts.graph import Array
from gadmore_core.evidence import EvidenceTable


@dataclass(frozen=True)
class Assessment:
    """Every array has an entry for each node. Only a method that weighs evidence fills them all."""

    scores: Array  # higher is more anomalous
    parts: dict[str, Array] = field(default_factory=dict)  # by kind of evidence; they add up
    # By input of the combiner, what each adds to its kind's part.
    contributions: dict[str, Array] = field(default_factory=dict)
    evidence: EvidenceTable | None = None
    # How far above the median a score is rare for an innocent node, if the method knows.
    flag_margin: float | None = None
