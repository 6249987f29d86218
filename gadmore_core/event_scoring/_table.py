"""The table of events that users get."""

import numpy as np
import pandas as pd
import pyarrow as pa

from data_contracts.graph import Array, Graph
from data_contracts.records import NOBODY
from gadmore_core.event_scoring._evidence import EventEvidence
from gadmore_core.event_scoring._known import KnownEvents
from gadmore_core.event_scoring._learning import EventLesson
from gadmore_core.event_scoring._reasons import EventReasons
from gadmore_core.event_scoring._weighing import event_scores, flag_line
from gadmore_core.findings import NOTHING
from gadmore_core.findings.ranking import ranked_scores
from gadmore_core.numerics.parallel import both
from gadmore_core.scoring import Combiner

# The flagged events get a full reason, within these limits. Below them, it only names the evidence.
_FEWEST_EXPLAINED, _MOST_EXPLAINED = 1000, 5000
_STANDS_OUT = 0.5  # of the flag line
_DECIMALS = 4
_CANCELLED = "reversed, or a reversal, so it moved no money"


def event_table(
    evidence: EventEvidence, combiner: Combiner, known: KnownEvents | None = None
) -> pa.Table:
    """One row for each event, most anomalous first. Its columns of repeated text are dictionaries.

    With `known`, the scores have learned from those labels.
    """
    graph, line = evidence.export.graph, flag_line(combiner)
    zero_shot = event_scores(combiner, evidence.inputs)
    lesson = known and EventLesson(evidence, known, zero_shot, line)
    scores = lesson.scores if lesson else zero_shot
    # Cancelled rows are no events, but whoever joins this table to the export would miss them.
    cancelled, num_events = graph.records.cancelled, len(scores)
    num_cancelled = len(cancelled.origin.rows) if cancelled and cancelled.origin else 0
    scores = np.append(scores, np.zeros(num_cancelled, np.float32)).round(_DECIMALS)
    ranked = ranked_scores(scores)
    order, descending = ranked["node_id"].to_numpy(), ranked["score"].to_numpy().round(_DECIMALS)
    is_flagged = descending > line

    def reasons() -> pa.DictionaryArray:
        explained = order[: np.clip(is_flagged.sum(), _FEWEST_EXPLAINED, _MOST_EXPLAINED)]
        notable = order[len(explained) : np.count_nonzero(descending > _STANDS_OUT * line)]
        explained = explained[scores[explained] > 0]
        words = EventReasons(evidence, combiner)
        phrases, positions = [NOTHING, _CANCELLED], np.zeros(len(order), np.int32)
        positions[num_events:] = 1
        summaries, leading = words.brief(notable)
        positions[notable] = len(phrases) + leading
        phrases += summaries
        full = words.full(explained)
        if lesson:
            lesson.summarise(phrases, positions[:num_events])
            full = lesson.explained(explained, full)
        positions[explained] = len(phrases) + np.arange(len(full))
        phrases += [phrase or NOTHING for phrase in full]
        return pa.DictionaryArray.from_arrays(positions[order], phrases)

    ids, reason = both(lambda: _ids(graph, order), reasons)
    figures = {"score": descending, "rank": ranked["rank"], "flagged": is_flagged}
    return pa.table(ids | figures | {"reason": reason})


def as_frame(table: pa.Table) -> pd.DataFrame:
    """The table with plain columns, since pandas' categories surprise those who edit them."""
    plain = [getattr(field.type, "value_type", field.type) for field in table.schema]
    table = table.cast(pa.schema(zip(table.column_names, plain, strict=True)))
    # An unknown party would otherwise turn a column of whole ids into floats.
    has_gaps = table["source"].null_count or table["target"].null_count
    return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get if has_gaps else None)


def _ids(graph: Graph, order: Array) -> dict[str, pa.Array]:
    """The event's id and those of its two ends, for each row."""
    ids, ends = graph.event_ids(), graph.event_ends.astype(np.int32)
    if (cancelled := graph.records.cancelled) and cancelled.origin:
        ids = pa.chunked_array(ids.chunks + cancelled.origin.event_ids().chunks, ids.type)
        ends = np.append(ends, np.asarray(cancelled.ends, np.int32), axis=1)
    # The nodes of a NetworkX graph may be objects of any type.
    named = graph.node_ids.map(str) if graph.node_ids.dtype == object else graph.node_ids
    node_ids = pa.chunked_array(pa.array(named)).combine_chunks()
    return {"event_id": ids.take(order)} | {
        name: pa.DictionaryArray.from_arrays(end, node_ids, mask=end == NOBODY)
        for name, end in zip(("source", "target"), ends.take(order, axis=1), strict=True)
    }
