"""The table of scores that users get."""

import numpy as np
import pandas as pd
import pyarrow as pa

from data_contracts.graph import Array
from gadmore_core.findings._reasons import Reasons
from gadmore_core.findings._standings import Standings
from gadmore_core.scoring.assessment import Learned

# Rows that get a full reason though they are not flagged. Below them, it only names the evidence.
_EXPLAINED_ROWS = 1000


def findings_table(standings: Standings, node_ids: pd.Index, top: int | None) -> pd.DataFrame:
    """One row for each node, most anomalous first, with its flag, ring and reason.

    Args:
        standings: The scores, with their parts and their evidence.
        node_ids: The ids of the graph's nodes.
        top: Flag this many nodes, in place of the usual rule.
    """
    assessment, table, rings = standings.assessment, standings.table, standings.rings
    line, learned = assessment.flag_line, assessment.learned
    order, num_nodes = standings.order, len(table)
    num_flagged = int((assessment.scores > line).sum()) if top is None else top

    reasons = Reasons(assessment, rings)
    explained = order[: max(num_flagged, _EXPLAINED_ROWS)]
    phrases, positions = reasons.brief()
    positions[explained] = len(phrases) + np.arange(len(explained))
    phrases += reasons.full(explained)
    if learned is not None:
        _note_verdicts(phrases, positions, learned)

    ring = rings.number[order]
    added = {
        "percentile": 100 * (num_nodes + 1 - table["rank"]) / num_nodes,
        "flagged": np.arange(num_nodes) < num_flagged,
        "group_id": pd.arrays.IntegerArray(ring, ring == 0),
        "review_order": standings.review_order,
        "reason": pa.array(phrases).take(positions[order]).to_pandas(),
    }
    table = table.assign(node_id=node_ids.take(order))
    return pd.concat([table.iloc[:, :3], pd.DataFrame(added), table.iloc[:, 3:]], axis=1)


def _note_verdicts(phrases: list[str], positions: Array, learned: Learned) -> None:
    if (known := learned.known) is not None:
        positions[known.nodes[~known.labels]] = len(phrases)
        phrases.append("reviewed as normal")
        anomalies = known.nodes[known.labels]
        distinct, which = np.unique(positions[anomalies], return_inverse=True)
        positions[anomalies] = len(phrases) + which
        phrases += [f"reviewed as anomalous; {phrases[position]}" for position in distinct]
    if (outdated := learned.outdated) is not None and outdated.until is not None:
        for node, until in zip(outdated.nodes, outdated.until.astype("M8[s]"), strict=True):
            phrases.append(
                f"Has new evidence since it was cleared on {until.astype('M8[D]')}. "
                f"{phrases[positions[node]]}"
            )
            positions[node] = len(phrases) - 1
