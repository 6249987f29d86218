"""The tightest cluster among each node's values, such as its edges' times or amounts."""

from typing import NamedTuple

import numba
import numpy as np
from scipy import special

from data_contracts.graph import Array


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
        size, rival = self.size, np.maximum(self.rival, np.minimum(self.size, 1))
        mean = (size + rival) / 2
        deviance = special.rel_entr(size, mean) + special.rel_entr(rival, mean)
        # Real rates drift, so a large count must also be large in proportion.
        return deviance * (size - rival) / np.maximum(size + rival, 1)


def clusters_of(starts: Array, values: Array, width: float) -> Clusters:
    """`values` ascend within each node, and a cluster spans less than `width`."""
    return Clusters(*_clusters(starts, values, float(width)))


@numba.njit(cache=True, nogil=True)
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


@numba.njit(cache=True, nogil=True)
def _clusters(starts: Array, values: Array, width: float) -> tuple[Array, Array, Array]:
    found = np.zeros((3, len(starts) - 1), np.int64)
    for node in range(len(starts) - 1):
        first, size = _densest(values, starts[node], starts[node + 1], width)
        before = _densest(values, starts[node], first, width)[1]
        after = _densest(values, first + size, starts[node + 1], width)[1]
        found[0, node], found[1, node], found[2, node] = first, size, max(before, after)
    return found[0], found[1], found[2]
