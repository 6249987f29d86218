"""The nodes that each node is compared with."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import MIN_PEERS, ROLE_COLUMN, Column

_MAX_SPREADS = 1e6


class Peers:
    """Everyone, unless a column gives groups. A node with too few peers is compared with all."""

    def __init__(self, num_nodes: int, column: Column | None = None, noun: str = "node") -> None:
        self.column, self._noun = column, noun
        self._num_nodes = num_nodes
        self._groups: list[Array] = []
        self.group_of = np.full(num_nodes, -1, dtype=np.int32)  # -1 for a node without peers
        if column is not None:
            codes = np.nan_to_num(column.values, nan=-1).astype(np.int64)
            order = codes.argsort(kind="stable")
            groups = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
            self._groups = [g for g in groups if len(g) >= MIN_PEERS and codes[g[0]] >= 0]
            for number, group in enumerate(self._groups):
                self.group_of[group] = number

    def __bool__(self) -> bool:
        return bool(self._groups)

    def __iter__(self) -> Iterator[Array]:
        return iter(self._groups)

    def among(self, nodes: Array) -> "Peers":
        """The groups that these nodes form on their own, numbered by position in `nodes`."""
        return Peers(len(nodes), self.column and self.column.take(nodes), self._noun)

    def each(self, judge: Callable[[Array], Any], values: Array, dtype: type = float) -> Array:
        """`judge` maps a group's values to one result for all, or one for each."""
        results: Array = np.empty(self._num_nodes, dtype)
        if sum(map(len, self._groups)) < self._num_nodes:
            results[:] = judge(values)
        for group in self._groups:
            results[group] = judge(values[group])
        return results

    def typical(self, values: Array) -> Callable[[int], float]:
        """For a node, the median over its peers that have a value. It is found when first asked."""

        @cache
        def of_group(number: int) -> float:
            return _median(values if number < 0 else values[self._groups[number]])

        return lambda node: of_group(self.group_of[node])

    def standardised(self, values: Array) -> Array:
        return self.each(_standardised, values)

    def compared(self, node: int, typical: str) -> str:
        """The end of a phrase, as in "against 4 for a typical shop"."""
        peer = self._noun
        if self.column is not None and self.group_of[node] >= 0:
            name, level = self.column.name, self.column.levels[int(self.column.values[node])]
            peer = level if name == ROLE_COLUMN else f"{peer} of {name} {level}"
        return f"against {typical} for a typical {peer}"


def _median(values: Array) -> float:
    """The lower of the middle two, so that it is a value that some node has."""
    values = values.copy()
    middle = (len(values) - np.count_nonzero(np.isnan(values)) - 1) // 2
    values.partition(middle)  # NaN goes last
    return float(values[middle])


def _standardised(values: Array) -> Array:
    """From the median, in units of the usual distance from it."""
    known = values[~np.isnan(values)]
    if len(known) == 0:
        return values
    centre = np.median(known)
    distances = np.abs(known - centre)
    spread = np.median(distances[distances > 0]) if distances.any() else 1
    return np.clip((values - centre) / spread, -_MAX_SPREADS, _MAX_SPREADS)
