"""One graph as a method saw it, from which the tables that users get are made."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidSettingError
from data_contracts.graph import Array
from gadmore_core.evidence import EvidenceTable
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings._standings import Standings
from gadmore_core.findings._table import findings_table
from gadmore_core.scoring.assessment import Assessment


@dataclass(frozen=True)
class Examination:
    """A scored graph. It keeps the evidence, so that no table needs a second pass."""

    analysed: AnalysedGraph
    assessment: Assessment

    @cached_property
    def standings(self) -> Standings:
        return Standings(self.analysed, self.assessment)

    def scores(self, top: int | None = None) -> pd.DataFrame:
        """The table of scores. `top` flags that many nodes, in place of the usual rule."""
        return findings_table(self.standings, self.analysed.graph.node_ids, top)

    def review_order(self) -> Array:
        """That column of the table alone, in the order of the graph's nodes."""
        return self.standings.by_node(self.standings.review_order)

    def evidence(self) -> pd.DataFrame:
        """The surprises that the scores were made of, as `evidence_frame` gives them."""
        if self.assessment.evidence is None:
            raise InvalidSettingError("only a gadmore-plus model has a table of evidence")
        return evidence_frame(self.assessment.evidence, self.analysed.graph.node_ids)


def evidence_frame(
    evidence: EvidenceTable, node_ids: pd.Index, *, values: bool = False
) -> pd.DataFrame:
    """`node_id` and a column for each signal. `attrs["kinds"]` gives each signal's kind.

    The columns hold surprises, which are never empty, or with `values` the measured values.
    """
    columns = {
        name: signal.value if values else np.nan_to_num(signal.surprise)
        for name, signal in evidence.signals.items()
    }
    frame = pd.DataFrame({"node_id": node_ids} | columns)
    frame.attrs["kinds"] = {name: signal.kind for name, signal in evidence.signals.items()}
    return frame
