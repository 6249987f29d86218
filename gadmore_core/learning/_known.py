"""The verdicts that a user gives, checked against the graph."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.id_spellings import comparable_ids
from data_contracts.records import DAY
from data_contracts.wording import counted

Labels: TypeAlias = Mapping[Any, int] | pd.Series | pd.DataFrame

# A file of verdicts grows over the months, and most of its nodes may be absent from one export.
# If nearly none match, the ids are spelled differently or belong to another graph.
_LEAST_MATCHING, _SURELY_MATCHING = 0.1, 10
_ABSENT = "for ids that are not in the graph, which were skipped"


class KnownNodes(NamedTuple):
    """Each node once, with its latest verdict."""

    nodes: Array  # [known]
    labels: Array  # [known], bool, true for an anomaly
    until: Array | None = None  # [known], in seconds: how far each review saw, or NaN
    num_absent: int = 0  # labels that were left out, since the graph does not have their ids

    def take(self, places: Array) -> "KnownNodes":
        until = None if self.until is None else self.until[places]
        return self._replace(nodes=self.nodes[places], labels=self.labels[places], until=until)


def known_nodes(labels: Labels, node_ids: pd.Index, *, of: str = "node") -> KnownNodes:
    """From node id to label, or from a table with `node_id`, `label` and optionally `date`.

    With `of="event"`, the ids are those of events, and a table has `event_id`.
    """
    table = _as_table(labels, f"{of}_id")
    if table.empty:
        raise InvalidDataError(f"adapting needs at least one labelled {of}")
    ids, given = table[f"{of}_id"], table["label"]
    if not (is_valid := given.isin((0, 1)).to_numpy()).all():
        node, label = (column.iloc[[is_valid.argmin()]].tolist()[0] for column in (ids, given))
        raise InvalidDataError(
            f"{of} {node} has the label {label!r}; use 1 for anomalous and 0 for normal"
        )
    nodes = positions_of(ids, node_ids)
    present = np.flatnonzero(nodes >= 0)
    if len(present) < min(_LEAST_MATCHING * len(nodes), _SURELY_MATCHING):
        raise InvalidDataError(
            f"a label names {of} {ids[nodes < 0].head(1).tolist()[0]!r}, but the graph has no such "
            f"{of}, and has only {len(present):,} of the {counted(len(nodes), 'id')}; its ids are "
            f"like {str(node_ids[0])!r}, so check that the files belong together"
        )
    until = _seconds(table["date"]) if "date" in table else None
    known = KnownNodes(nodes, given.to_numpy(bool), until, len(nodes) - len(present))
    return _latest(known.take(present), node_ids, of)


def note_absent(audit: Audit, known: KnownNodes, of: str = "label") -> None:
    """Say how many labels were left out, in place of what an earlier round said."""
    earlier = re.compile(rf"[\d,]+ {of}s? {_ABSENT}")
    audit.unmatched[:] = [note for note in audit.unmatched if not earlier.fullmatch(note)]
    if known.num_absent:
        audit.unmatched.append(f"{counted(known.num_absent, of)} {_ABSENT}")


def _as_table(labels: Labels, key: str) -> pd.DataFrame:
    if isinstance(labels, pd.DataFrame):
        if not {key, "label"} <= set(labels.columns):
            raise InvalidDataError(
                f"the labels need the columns {key} and label, but have {list(labels.columns)}"
            )
        return labels
    if isinstance(labels, pd.Series):
        return pd.DataFrame({key: labels.index.to_flat_index(), "label": labels.array})
    return pd.DataFrame(list(labels.items()), columns=[key, "label"], dtype=object)


def _seconds(dates: pd.Series) -> Array:
    """A date without a time of day covers the whole of that day."""
    try:
        if pd.api.types.is_numeric_dtype(dates) and dates.notna().any():
            raise ValueError("they are plain numbers")
        moments = pd.to_datetime(dates, utc=True, format="ISO8601")
    except (ValueError, TypeError) as error:
        raise InvalidDataError(
            "the labels' dates must be dates, or text such as 2025-11-30; read_labels reads others"
        ) from error
    seconds = (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float)
    return seconds + (DAY - 1e-3) * (seconds % DAY == 0)


def _latest(known: KnownNodes, node_ids: pd.Index, of: str) -> KnownNodes:
    """A verdict without a date counts as the latest."""
    when = np.zeros(len(known.nodes)) if known.until is None else known.until
    when = np.where(np.isnan(when), np.inf, when)
    order = np.lexsort((known.labels, when, known.nodes))
    known, when = known.take(order), when[order]
    is_repeated = known.nodes[:-1] == known.nodes[1:]
    is_disputed = is_repeated & (when[:-1] == when[1:]) & (known.labels[:-1] != known.labels[1:])
    if is_disputed.any():
        node = node_ids[known.nodes[is_disputed.argmax()]]
        raise InvalidDataError(f"{of} {node} is labelled both anomalous and normal")
    return known.take(np.flatnonzero(np.append(~is_repeated, True)))


def positions_of(nodes: Any, node_ids: pd.Index) -> Array:
    """Each of these ids' position among `node_ids`, or -1.

    Ids match as text, since a CSV file cannot say whether 17 is a number.
    """
    asked = pd.Index(nodes, tupleize_cols=False, dtype=getattr(nodes, "dtype", object))
    if asked.dtype.kind in "iu" and node_ids.dtype.kind in "iu":
        return node_ids.get_indexer(asked)
    if node_ids.dtype == object and not node_ids.map(str).is_unique:
        return node_ids.get_indexer(asked.astype(object))
    known, wanted = _as_text(node_ids), _as_text(asked)
    positions = _places(wanted, known)
    if (positions < 0).any():  # a wallet's address may be labelled in another letter case
        loosely = _places(comparable_ids(wanted), comparable_ids(known))
        positions = np.where(positions < 0, loosely, positions)
    return positions


def _as_text(ids: pd.Index) -> pa.Array:
    text = pa.chunked_array(pa.array(ids.map(str) if ids.dtype == object else ids))
    return text.cast(pa.string()).combine_chunks()


def _places(wanted: pa.Array, known: pa.Array) -> Array:
    """The labels are usually far fewer than the nodes, so it is they that are hashed."""
    distinct = wanted.dictionary_encode(null_encoding="encode")
    found = pc.index_in(known, distinct.dictionary).fill_null(-1).to_numpy()
    places, nodes = np.full(len(distinct.dictionary), -1), np.flatnonzero(found >= 0)[::-1]
    places[found[nodes]] = nodes
    return places[distinct.indices.to_numpy()]
