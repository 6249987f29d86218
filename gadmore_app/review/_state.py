"""What a page is made from. Nothing here changes, so a page sees one moment throughout."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from gadmore_core import Detector
from gadmore_core.findings import Examination, Reasons, Rings, Standings
from gadmore_core.findings.cases import MARKS
from gadmore_core.scoring.assessment import LEARNED, Assessment

FLAGGED, NORMAL, ANOMALOUS = map(MARKS.index, ("flagged", "normal", "anomalous"))

_RECENT, _FEW = 20, 10  # reviews
_PAYING = 0.15  # of the recent reviews are finds


class Ledger(NamedTuple):
    """The store's verdicts and notes. Each table has `node`, which is -1 for an absent id."""

    version: int
    standing: pd.DataFrame
    history: pd.DataFrame
    labels: pd.DataFrame  # the standing verdicts on this export's nodes, by node
    alerted: pd.DataFrame  # the members of a monitor's cases
    is_stale: bool  # whether that monitor has run since its window was read


@dataclass(frozen=True)
class Round:
    """The scores and the queue after learning from some verdicts. Arrays are by node."""

    labels: pd.DataFrame  # those verdicts
    detector: Detector
    scores: Array
    rank: Array
    is_flagged: Array
    reasons: Reasons
    by_score: Array  # the nodes in order
    queue: Array
    outdated: Array  # the cleared nodes that have new evidence
    number: int = 0
    problem: str = ""  # why it could not learn

    @property
    def rings(self) -> Rings:
        """They keep their numbers from one round to the next."""
        return self.reasons.rings

    @classmethod
    def of(
        cls,
        detector: Detector,
        examination: Examination,
        labels: pd.DataFrame,
        first: "Round | None" = None,
        rings: Rings | None = None,
    ) -> Self:
        """`first` is the round before any verdict, and `rings` are those numbered so far."""
        assessment = examination.assessment
        standings = Standings(examination.analysed, assessment)
        queue = np.empty_like(standings.order)
        queue[standings.review_order - 1] = standings.order
        scores, overtaken = standings.assessment.scores, assessment.learned
        if first is not None:
            assessment = _as_when_reviewed(assessment, first.reasons.assessment)
        return cls(
            labels,
            detector,
            scores,
            standings.by_node(standings.table["rank"].to_numpy()),
            scores > examination.assessment.flag_line,
            Reasons(assessment, rings.extended(standings.rings) if rings else standings.rings),
            standings.order,
            queue,
            overtaken.outdated.nodes if overtaken and overtaken.outdated else queue[:0],
        )


def _as_when_reviewed(assessment: Assessment, first: Assessment) -> Assessment:
    """A reviewed node keeps the reasons that it had, and is not explained by its own verdict."""
    assert assessment.learned and assessment.learned.known
    nodes = assessment.learned.known.nodes
    scores, added = assessment.scores.copy(), assessment.parts[LEARNED].copy()
    scores[nodes] = first.scores[nodes]
    added[nodes] = first.parts[LEARNED][nodes] if LEARNED in first.parts else 0
    return replace(assessment, scores=scores, parts=assessment.parts | {LEARNED: added})


class Progress(NamedTuple):
    """How far the review of this export has got."""

    reviewed: int
    found: int
    flagged_left: int
    recent: list[bool]  # whether each of the last reviews was a find, the oldest first

    @property
    def advice(self) -> str:
        """Whether going on is worth the time."""
        finds, count = sum(self.recent), len(self.recent)
        if count < _FEW:
            return f"After {_FEW} reviews, this says whether they still pay."
        so_far = f"{finds or 'None'} of the last {count} found something"
        if finds >= _PAYING * count:
            return f"{so_far}, so reviews still pay."
        return f"{so_far}, so {'finds are rare now' if finds else 'reviews may no longer pay'}."


@dataclass(frozen=True)
class State:
    """The latest verdicts, and the latest round, which may not have learned from all of them."""

    ledger: Ledger
    round: Round

    @cached_property
    def is_learning(self) -> bool:
        """Whether the round lags behind the verdicts."""
        return not self.ledger.labels.equals(self.round.labels)

    @cached_property
    def reopened(self) -> Array:
        """The nodes whose clearance new evidence has overtaken, and that were not decided since."""
        labels, alerted = self.ledger.labels, self.ledger.alerted
        cleared = labels[labels["label"] == 0]
        is_outdated = cleared["date"].notna() & cleared.index.isin(self.round.outdated)
        is_alerted = cleared.index.isin(alerted["node"][alerted["status"] == "open"])
        return cleared.index[is_outdated | is_alerted].to_numpy()

    @cached_property
    def case_of(self) -> dict[int, int]:
        """The number of each alerted node's case."""
        alerted = self.ledger.alerted[self.ledger.alerted["node"] >= 0]
        return dict(zip(alerted["node"].tolist(), alerted["case_id"].tolist(), strict=True))

    @cached_property
    def marks(self) -> Array:
        """Each node's position in `MARKS`."""
        marks, labels = self.round.is_flagged * np.int8(FLAGGED), self.ledger.labels
        holding = labels.drop(self.reopened)
        marks[holding.index] = np.where(holding["label"], ANOMALOUS, NORMAL)
        return marks

    def is_open(self, nodes: Array | slice | int) -> Array:
        """Whether each of these nodes has no verdict that holds."""
        return self.marks[nodes] <= FLAGGED

    def counts(self, nodes: Array) -> dict[str, int]:
        """How many of these nodes are anomalous, normal and open, leaving out any zero."""
        counts = np.bincount(np.maximum(self.marks[nodes], FLAGGED), minlength=len(MARKS))
        words = {"anomalous": ANOMALOUS, "normal": NORMAL, "open": FLAGGED}
        return {word: int(counts[mark]) for word, mark in words.items() if counts[mark]}

    def status(self, node: int) -> tuple[str, str]:
        """A node's mark, and the word for it."""
        mark = MARKS[self.marks[node]]
        if node in self.reopened:
            return "flagged", "New evidence"
        return mark, mark.capitalize() or "Open"

    @cached_property
    def progress(self) -> Progress:
        """A ring that was decided at once counts as one review."""
        history = self.ledger.history
        decided = history[history["decision"].notna() & history["undone_at"].isna()]
        decided = decided.drop_duplicates("node_id", keep="last")
        decided = decided[(decided["decision"] != "open") & (decided["node"] >= 0)]
        finds = (decided["decision"] == "anomalous").groupby(decided["action"]).mean() >= 0.5
        counts = [
            int(np.count_nonzero(self.marks == mark)) for mark in (NORMAL, ANOMALOUS, FLAGGED)
        ]
        return Progress(counts[0] + counts[1], counts[1], counts[2], finds.tolist()[-_RECENT:])
