"""The tightest cluster among each node's values, such as its events' times."""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.numerics.compiled import compiled


class Clusters(NamedTuple):
    """Each field has an entry for each node."""

    first: Array  # the position of the cluster's first value
    size: Array
    rival: Array  # the size of the largest cluster that does not overlap it

    @property
    def surprise(self) -> Array:
        """How unlikely the two sizes are to come from one rate.

        So a steady stream is no surprise however dense it is, and nor is a burst that recurs.
        """
        surprise, rival = np.zeros(len(self.size)), np.maximum(self.rival, 1)
        larger = np.flatnonzero(self.size > rival)
        size, rival = self.size[larger], rival[larger]
        mean = (size + rival) / 2
        deviance = size * np.log(size / mean) + rival * np.log(rival / mean)
        # Real rates drift, so a large count must also be large in proportion.
        surprise[larger] = deviance * (size - rival) / (size + rival)
        return surprise


def clusters_of(starts: Array, values: Array, width: float) -> Clusters:
    """`values` ascend within each node, and a cluster spans less than `width`."""
    found = Clusters(*(np.empty(len(starts) - 1, dtype=np.int32) for _ in Clusters._fields))
    _clusters(starts, values, float(width), *found)
    return found


@compiled()
def _densest(values: Array, begin: int, end: int, width: float) -> tuple[int, int]:
    best, size, first = begin, 0, begin
    for last in range(begin, end):
        if values[last] == np.inf:
            break
        while values[last] - values[first] >= width:
            first += 1
        if last - first + 1 > size:
            best, size = first, last - first + 1
    return best, size


@compiled()
def _clusters(
    starts: Array, values: Array, width: float, firsts: Array, sizes: Array, rivals: Array
) -> None:
    for node in range(len(starts) - 1):
        first, size = _densest(values, starts[node], starts[node + 1], width)
        before = _densest(values, starts[node], first, width)[1]
        after = _densest(values, first + size, starts[node + 1], width)[1]
        firsts[node], sizes[node], rivals[node] = first, size, max(before, after)
