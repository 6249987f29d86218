"""Entities that share identifiers, such as devices, addresses and cards."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import NOBODY, Column
from data_contracts.wording import counted, listed
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.measures import Measure, taper

_BLOCK_ROWS = 4096
_HOUSEHOLD = 4  # A group of this size counts half.
_RELIANCE = 3  # the power to which the share of rows with a shared value is raised
_TOGETHER = 0.25  # of the time; arriving closer together than this adds little
_MAX_HOLDERS = (40, 80)  # A value that this many share no longer says that two of them are one.


class _Values(NamedTuple):
    """One column's values, and who holds them."""

    column: Column
    rows: sparse.csr_array  # [num_nodes, values], how many events have it
    held: sparse.csr_array  # the same, 0/1
    holders: Array  # [values]
    # [values], the share of the column's entities that hold a value with at least as many holders.
    # Carriers make widely shared addresses common, while a widely shared card stays rare.
    commonness: Array


def identifier_measures(events: Events) -> Iterator[Measure]:
    """There are none unless the table was read with columns that link its entities."""
    side = events.sides[0]
    columns = [_values(column, side) for column in events.records.identifiers]
    if columns:
        yield from (_shared(values, side) for values in columns)
        yield (several := _several(columns, side))
        yield from _groups(columns, events, several)


def _values(column: Column, side: Side) -> _Values:
    codes, nodes = column.codes()[side.edge], np.arange(len(side.count)).repeat(side.count)
    known, shape = codes != NOBODY, (len(side.count), len(column.levels))
    rows = sparse.csr_array((np.ones(known.sum(), np.float32), (nodes[known], codes[known])), shape)
    held = rows.sign()
    holders = np.bincount(held.indices, minlength=shape[1])
    most = np.sort(_largest(held, holders)[0])
    most = most[most > 0]
    return _Values(
        column, rows, held, holders, (len(most) - most.searchsorted(holders) + 1) / (len(most) + 1)
    )


def _largest(held: sparse.csr_array, per_value: Array) -> tuple[Array, Array]:
    """For each node, the largest of its values' figures, and that value. They are 0 without any."""
    if held.nnz == 0:
        return np.zeros(held.shape[0]), np.zeros(held.shape[0], np.int64)
    figures = sparse.csr_array((per_value[held.indices], held.indices, held.indptr), held.shape)
    return figures.max(axis=1).toarray(), figures.argmax(axis=1)


def _rows_with(values: _Values, chosen: Array, side: Side, node: int) -> Array:
    """A node's events whose value is one of those that `chosen` marks."""
    own = side.events_of(node)
    return own[np.append(chosen, False)[values.column.take(own).codes()]]


def _shared(values: _Values, side: Side) -> Measure:
    """A value that unusually many share, for its column, and that they rely on.

    Many use a library's computer now and then. The accounts of a farm have hardly anything else.
    """
    column, holders, held = values.column, values.holders, values.held
    rarity = -np.log(values.commonness) * (holders > 1)
    reliance = values.rows @ rarity / np.maximum(values.rows.sum(axis=1), 1)
    rarity, value = _largest(held, np.minimum(rarity, reliance @ held / np.maximum(holders, 1)))
    others = np.where(rarity > 0, np.append(holders, 1)[value] - 1, 0)

    def rows(node: int) -> Array:
        own = side.events_of(node)
        return own[(column.values[own] == value[node]) & (others[node] > 0)]

    return Measure(
        name=f"shared {column.name}",
        weighed_as="shared identifiers",
        value=others,
        describe=lambda node, _: (
            f"shares {spelling.named_cell(column, value[node])} with "
            f"{counted(others[node], 'other')}",
            None,
        ),
        events=rows,
        statistic=rarity,
        min_spread=0.8,
    )


def _several(columns: list[_Values], side: Side) -> Measure:
    """How many others share values with a node in more than one column."""
    num_nodes = len(side.count)
    weights = [taper(values.holders, *_MAX_HOLDERS) * (values.holders > 1) for values in columns]
    useful = [values.held[:, weight > 0] for values, weight in zip(columns, weights, strict=True)]
    weighted = [
        (held * weight[weight > 0]).T.tocsr() for held, weight in zip(useful, weights, strict=True)
    ]
    strength, others = np.zeros((2, num_nodes))
    for start in range(0, num_nodes, _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        shared = [(held[rows] @ by).minimum(1) for held, by in zip(useful, weighted, strict=True)]
        pairs = sum(shared[1:], shared[0]).tocoo()
        beyond_one = np.maximum(pairs.data - 1, 0) * (pairs.row + start != pairs.col)
        strength[rows] = np.bincount(pairs.row, beyond_one, pairs.shape[0])
        others[rows] = np.bincount(pairs.row, beyond_one > 0, pairs.shape[0])
    return Measure(
        name="several shared identifiers",
        value=others,
        describe=lambda node, _: (
            f"shares two or more identifiers ({listed(own.column.name for own in columns)}) with "
            f"{counted(others[node], 'other')}",
            None,
        ),
        events=lambda node: np.concatenate(
            [_rows_with(v, w > 0, side, node) for v, w in zip(columns, weights, strict=True)]
        ),
        statistic=np.log1p(strength / 2),
    )


def _groups(columns: list[_Values], events: Events, several: Measure) -> Iterator[Measure]:
    """The entities that uncommon values join, directly or through each other."""
    side, common, wording = events.sides[0], events.settings.common_identifier, events.wording
    num_nodes = len(side.count)
    joining = [
        (values.holders > 1) & (values.holders < _MAX_HOLDERS[1]) & (values.commonness < common)
        for values in columns
    ]
    held = sparse.hstack([v.held[:, kept] for v, kept in zip(columns, joining, strict=True)])
    both_sides = sparse.block_array([[None, held], [held.T, None]], format="csr")
    group = csgraph.connected_components(both_sides, directed=False)[1][:num_nodes]
    _, leader, group, sizes = np.unique(
        group, return_index=True, return_inverse=True, return_counts=True
    )
    size = sizes[group]
    # A library's visitors also have rows from home. A farm's accounts hardly have a row without
    # one of its values.
    is_shared = np.any(
        [
            np.append(kept & (v.holders > 2), False)[v.column.codes()[side.edge]]
            for v, kept in zip(columns, joining, strict=True)
        ],
        axis=0,
    )
    own = side.sum(is_shared) / np.maximum(side.count, 1)
    reliance = (held @ (own @ held) + own) / (held @ held.sum(axis=0) + 1)
    is_large = size / (size + _HOUSEHOLD) * (size > 1) * reliance**_RELIANCE

    def measure(name: str, value: Array, statistic: Array, how: Callable[[int], str]) -> Measure:
        return Measure(
            name=name,
            value=value,
            describe=lambda node, _: (
                f"is in a group of {size[node]:,} that are linked by what they share{how(node)}",
                None,
            ),
            events=lambda node: np.concatenate(
                [_rows_with(v, kept, side, node) for v, kept in zip(columns, joining, strict=True)]
            ),
            statistic=statistic,
            min_spread=0.3,
            partner=leader[group],
        )

    yield measure(
        "identifier group", size, np.log1p(size / _HOUSEHOLD * reliance**_RELIANCE), lambda _: ""
    )
    knit = (np.bincount(group, several.value) / sizes)[group]
    yield measure(
        "close-knit group",
        knit,
        np.log1p(knit * is_large),
        lambda node: (
            f", and a member shares two or more identifiers with {knit[node]:.1f} on average"
        ),
    )
    if events.span:
        # A spread of 1 is that of times that cover the whole export evenly.
        earliest = side.reduce(np.minimum, side.time)
        is_dated = (earliest < np.inf) & (side.count > 0)
        first, dated = events.elapsed(earliest) * is_dated, np.bincount(group, is_dated)
        mean, square = (np.bincount(group, own) / np.maximum(dated, 1) for own in (first, first**2))
        spread = np.sqrt(12 * np.maximum(square - mean**2, 0))[group]
        yield measure(
            "group arrived together",
            spread,
            np.where(is_dated, is_large * mean[group] / (spread + _TOGETHER), np.nan),
            lambda node: (
                f", and first appears{wording.period(side.events_of(node)[:1])}, much as they do"
            ),
        )
