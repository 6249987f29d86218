"""The table of scores that users get."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from data_contracts.graph import Array
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings._flags import flag_line
from gadmore_core.findings._reasons import Reasons
from gadmore_core.findings._rings import rings_of
from gadmore_core.findings.ranking import ranked_scores
from gadmore_core.scoring.assessment import Assessment

if TYPE_CHECKING:
    from gadmore_core.learning import KnownNodes

# Rows that get a full reason though they are not flagged. Below them, it only names the evidence.
_EXPLAINED_ROWS = 1000


def findings_table(
    analysed: AnalysedGraph,
    assessment: Assessment,
    top: int | None,
    known: "KnownNodes | None" = None,
) -> pd.DataFrame:
    """One row for each node, most anomalous first, with its flag, ring and reason.

    Args:
        analysed: The graph that was scored.
        assessment: Its scores, their parts and their evidence.
        top: Flag this many nodes, in place of the usual rule.
        known: Reviewed nodes, which are moved to the side of the flag line that their label says.
    """
    if known is not None:
        assessment = _with_verdicts(assessment, known)
    table = ranked_scores(assessment.scores, assessment.parts)
    order, num_nodes = table["node_id"].to_numpy(), len(table)
    line = flag_line(assessment)
    num_flagged = int((assessment.scores > line).sum()) if top is None else top

    rings = rings_of(analysed, assessment, line)
    reasons = Reasons(assessment, rings)
    explained = order[: max(num_flagged, _EXPLAINED_ROWS)]
    phrases, positions = reasons.brief()
    positions[explained] = len(phrases) + np.arange(len(explained))
    phrases += reasons.full(explained)
    if known is not None:
        _note_verdicts(phrases, positions, known)

    ring = rings.number[order]
    added = {
        "percentile": 100 * (num_nodes + 1 - table["rank"]) / num_nodes,
        "flagged": np.arange(num_nodes) < num_flagged,
        "group_id": pd.arrays.IntegerArray(ring, ring == 0),
        "reason": pa.array(phrases).take(positions[order]).to_pandas(),
    }
    table["node_id"] = analysed.graph.node_ids.take(order)
    return pd.concat([table.iloc[:, :3], pd.DataFrame(added), table.iloc[:, 3:]], axis=1)


def _with_verdicts(assessment: Assessment, known: "KnownNodes") -> Assessment:
    """Reviewed anomalies are moved well above the flag line, and normal nodes to the median."""
    scores = assessment.scores.copy()
    median, own = np.median(scores), scores[known.nodes]
    high = median + 1.5 * (flag_line(assessment) - median)
    scores[known.nodes] = np.where(known.labels, np.maximum(own, high), np.minimum(own, median))
    learned = assessment.parts["known_nodes"] + scores - assessment.scores
    return replace(assessment, scores=scores, parts=assessment.parts | {"known_nodes": learned})


def _note_verdicts(phrases: list[str], positions: Array, known: "KnownNodes") -> None:
    for node, is_anomalous in zip(*known, strict=True):
        evidence = phrases[positions[node]]
        positions[node] = len(phrases)
        phrases.append(
            f"reviewed as anomalous; {evidence}" if is_anomalous else "reviewed as normal"
        )
