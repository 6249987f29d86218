"""Where each node stands: its rank, its ring, and its turn to be reviewed."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings._review_order import review_order
from gadmore_core.findings._rings import Rings, rings_of
from gadmore_core.findings.ranking import ranked_scores
from gadmore_core.scoring.assessment import LEARNED, Assessment


class Standings:
    """All that the table of scores says but its reasons. Each part is found when first needed."""

    def __init__(self, analysed: AnalysedGraph, assessment: Assessment) -> None:
        self._analysed, self.assessment = analysed, _with_verdicts(assessment)

    @cached_property
    def rings(self) -> Rings:
        return rings_of(self._analysed, self.assessment)

    @cached_property
    def table(self) -> pd.DataFrame:
        """As `ranked_scores` gives it."""
        return ranked_scores(self.assessment.scores, self.assessment.parts)

    @cached_property
    def order(self) -> Array:
        """The node in each row of the table."""
        return self.table["node_id"].to_numpy()

    @cached_property
    def review_order(self) -> Array:
        """From 1, for each row of the table."""
        return review_order(self.table, self.assessment, self._analysed.roles[0], self.rings.number)

    def by_node(self, column: Array) -> Array:
        """A column of the table, in the order of the graph's nodes."""
        values = np.empty_like(column)
        values[self.order] = column
        return values


def _with_verdicts(assessment: Assessment) -> Assessment:
    """Reviewed anomalies are moved well above the flag line, and normal nodes to the median."""
    known = assessment.learned.known if assessment.learned else None
    if known is None:
        return assessment
    scores, median, line = assessment.scores.copy(), assessment.median, assessment.flag_line
    own, high = scores[known.nodes], median + 1.5 * (line - median)
    scores[known.nodes] = np.where(known.labels, np.maximum(own, high), np.minimum(own, median))
    parts = assessment.parts | {LEARNED: assessment.parts[LEARNED] + scores - assessment.scores}
    # Moving many nodes moves the median, but the line stays where it was.
    return replace(assessment, scores=scores, parts=parts, flag_margin=line - np.median(scores))
