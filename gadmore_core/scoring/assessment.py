"""What a method returns for a graph."""

from dataclasses import dataclass, field

from data_contracts.graph import Array
from gadmore_core.evidence import EvidenceTable


@dataclass(frozen=True)
class Assessment:
    """Every array has an entry for each node. Only a method that weighs evidence fills them all."""

    scores: Array  # higher is more anomalous
    parts: dict[str, Array] = field(default_factory=dict)  # by kind of evidence; they add up
    # By signal, what each adds to its kind's part. Where only a kind's strongest signal counts,
    # this is what each would add if it were the strongest.
    contributions: dict[str, Array] = field(default_factory=dict)
    evidence: EvidenceTable | None = None
