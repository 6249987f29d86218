"""What a method returns for a graph."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence import EvidenceTable

if TYPE_CHECKING:
    from gadmore_core.learning import KnownNodes

LEARNED = "known_nodes"  # the part of a score that verdicts added

_DEVIATIONS = 4.0


@dataclass(frozen=True)
class Learned:
    """What verdicts, on this graph or on an earlier export, say of each node."""

    resemblance: Array | None = (
        None  # higher is more like the confirmed anomalies, if there are any
    )
    phrases: Callable[[Array], Sequence[str]] | None = None  # how some nodes resemble them
    standing: Array | float = 1.0  # the share of its evidence that cleared alarms have not excused
    known: "KnownNodes | None" = None  # the verdicts on this graph that hold
    outdated: "KnownNodes | None" = None  # those that new evidence has overtaken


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
    learned: Learned | None = None

    @cached_property
    def median(self) -> float:
        return float(np.median(self.scores))

    @cached_property
    def flag_line(self) -> float:
        """A node is flagged above this, which an innocent node rarely reaches.

        Without a learned margin, it is four mean absolute deviations above the median.
        """
        if self.flag_margin is not None:
            return self.median + self.flag_margin
        # Scores that differ only by round-off flag nothing.
        least = 1e-4 * max(1e-2, abs(self.median))
        return self.median + _DEVIATIONS * float(
            max(np.abs(self.scores - self.median).mean(), least)
        )
