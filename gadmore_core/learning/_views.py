"""What the learners look at: a node's own features, its surroundings, or everything."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from data_contracts.memory import check_room
from gadmore_core.evidence import Edges
from gadmore_core.numerics.column_statistics import quantiles
from gadmore_core.numerics.parallel import filled, in_parallel
from gadmore_core.numerics.sparse_products import product

_FAR_HOPS = 6


class Views(NamedTuple):
    """Each is `[num_nodes, columns]`, and every column holds centred quantiles."""

    own: Array
    surroundings: Array
    features: Array  # own, and averaged over one and two hops
    everything: Array  # those, and the evidence


def views_of(coordinates: Array, signals: Array, adjacency: sparse.csr_array) -> Views:
    """NaN marks a value that a node lacks. Ranks and averages leave it out, and it ranks as 0."""
    edges, width = Edges(adjacency), coordinates.shape[1]
    clustering = edges.sum_at_nodes(edges.triangles) * edges.inverse_degree
    clustering /= np.maximum(edges.degree - 1, 1)
    bridges = edges.sum_at_nodes(edges.triangles == 0)
    # Each part is ranked straight into its place, since the views are most of the memory.
    shape = (edges.num_nodes, 3 * width + signals.shape[1] + 2)
    copies = 6 if _has_gaps(coordinates) else 2  # of the features, held while they are averaged
    check_room("learning from labels", 4 * shape[0] * (2 * shape[1] + copies * width))
    everything, surroundings = np.empty(shape, np.float32), np.empty(shape, np.float32)
    own, near, second, evidence = np.split(everything, [width, 2 * width, 3 * width], axis=1)
    around = np.split(surroundings, [width, 2 * width, 3 * width], axis=1)
    own = _with_gaps(own, _rank(coordinates, own))
    evidence = _with_gaps(
        evidence, _rank(np.column_stack([signals, clustering, bridges]), evidence)
    )
    size = (edges.degree[:, None] + 1).astype(np.float32)

    @_of_known
    def smoothed(values: Array) -> Array:
        total = product(adjacency, values)
        return filled(total, lambda rows: (total[rows] + values[rows]) / size[rows])

    neighbour_mean = _of_known(edges.neighbour_mean)
    values = _rank(smoothed(own), near)
    values = _rank(smoothed(values), second)
    for _ in range(_FAR_HOPS - 2):
        values = smoothed(values)
    _rank(values, around[2])
    values = _rank(neighbour_mean(own), around[0])
    _rank(neighbour_mean(values), around[1])
    _rank(smoothed(evidence), around[3])
    return Views(everything[:, :width], surroundings, everything[:, : 3 * width], everything)


def _rank(columns: Array, out: Array) -> Array:
    """Write their centred quantiles to `out`, and hand them back."""
    table = np.empty(columns.shape[::-1], columns.dtype)  # each column's values side by side
    filled(table.T, columns.__getitem__)
    in_parallel(_to_quantiles, table)
    filled(out, table.T.__getitem__)
    return columns


def _to_quantiles(column: Array) -> None:
    if _has_gaps(column):
        known = ~np.isnan(column)
        column[~known] = 0
        column[known] = quantiles(column[known]) - 0.5
    else:
        np.subtract(quantiles(column), 0.5, out=column)


def _has_gaps(values: Array) -> bool:
    return bool(np.isnan(values.max(initial=0)))


def _with_gaps(ranks: Array, values: Array) -> Array:
    return np.where(np.isnan(values), np.float32("nan"), ranks) if _has_gaps(values) else ranks


def _of_known(average: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """The same average over only the values that are not NaN. It is NaN where there are none."""

    def of_known(values: Array) -> Array:
        if not _has_gaps(values):
            return average(values)
        total = average(np.nan_to_num(values))
        share = average((~np.isnan(values)).astype(np.float32))
        total[share == 0] = np.nan
        return np.divide(total, share, out=total, where=share > 0)

    return of_known
