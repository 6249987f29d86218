"""Whether the order of an edge's ends means anything."""

from dataclasses import replace

import numpy as np

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.read_options import ReadOptions
from data_contracts.readers import names
from data_contracts.records import MIN_PEERS, Column, Records
from data_contracts.wording import counted

_MIN_ORDERED_EDGES = 20  # fewer may be in order by chance
_ACROSS = 0.97  # of a two-sided graph's edges; the rest may be refunds


def settle_direction(
    edge_index: Array, records: Records, options: ReadOptions, audit: Audit
) -> tuple[Array, Records]:
    """An undirected graph is saved with each edge both ways, or once from its lower end."""
    source, target = edge_index
    if options.directed or records.time is not None or len(source) == 0:
        return edge_index, records
    if _is_mirrored(source, target, records.amount):
        rows = np.flatnonzero(source <= target)
        if len(rows) < len(source):
            merged = counted(len(source) - len(rows), "edge")
            audit.merged.append(f"the two directions of {merged} (--directed overrides)")
        return edge_index[:, rows], replace(
            records,
            directed=False,
            amount=records.amount and records.amount.take(rows),
            other_edge_columns=tuple(column.take(rows) for column in records.other_edge_columns),
        )
    in_order = (source <= target).all() or (source >= target).all()
    two_sided = source.max() < target.min() or target.max() < source.min()
    is_money = records.amount and names.key_of(records.amount.name) in ("amount", "amt")
    has_roles = is_money or two_sided or records.end_nouns != Records.end_nouns
    if records.directed and in_order and not has_roles and len(source) >= _MIN_ORDERED_EDGES:
        audit.inferred.append(
            "no direction, as the ends are always in order (--directed overrides)"
        )
        return edge_index, replace(records, directed=False)
    return edge_index, records


def with_sides_as_peers(
    edge_index: Array, num_nodes: int, records: Records, audit: Audit
) -> Records:
    """Where edges run from one sort of node to another, each sort is a peer group."""
    sent, received = (np.bincount(end, minlength=num_nodes) for end in edge_index)
    is_source, is_target = sent > received, sent < received
    if records.peer_group or min(is_source.sum(), is_target.sum()) < MIN_PEERS:
        return records
    if (is_source[edge_index[0]] & is_target[edge_index[1]]).mean() < _ACROSS:
        return records
    nouns = tuple(f"{noun}s" for noun in records.end_nouns)
    audit.inferred.append(f"the graph has two sides, so {' and '.join(nouns)} are judged apart")
    side = np.select([is_source, is_target], [0, 1], np.nan)
    return replace(records, peer_group=Column("side", "category", side, nouns))


def _is_mirrored(source: Array, target: Array, amount: Column | None) -> bool:
    if source.sum() != target.sum():
        return False
    forward, backward = (source << 32) + target, (target << 32) + source
    if not np.array_equal(np.sort(forward), np.sort(backward)):
        return False
    if amount is None:
        return True
    one, other = (amount.values[np.lexsort((amount.values, key))] for key in (forward, backward))
    return bool(np.array_equal(one, other, equal_nan=True))
