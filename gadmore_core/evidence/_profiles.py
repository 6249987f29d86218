"""Any feature matrix as comparable profiles: words by TF-IDF, other columns by their quantiles."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from data_contracts.graph import Array, Matrix
from gadmore_core.evidence._vectors import row_dots
from gadmore_core.features import dense, is_bag_of_words
from gadmore_core.numerics.adjacency import reciprocal_or_zero
from gadmore_core.numerics.column_statistics import means_and_spreads, sorted_and_ranked
from gadmore_core.numerics.parallel import filled, over_blocks
from gadmore_core.numerics.principal_components import principal_components

_COMPONENTS = 32
# Columns whose spreads differ by more than this are in different units, and cannot be added up.
_MAX_SPREAD_RATIO = 4


@dataclass(frozen=True)
class Profiles:
    """Each node's features in a form that means the same whatever their units and number."""

    are_words: bool
    components: Array  # [num_nodes, up to 32], centred and uncorrelated
    magnitude: Array  # [num_nodes], the raw row's norm; zero if the columns share no unit
    rarity: Array  # [num_nodes], how improbable the row's values are, column by column
    peak: Array  # [num_nodes], how far out its single most extreme column is


def profiles_of(x: Matrix) -> Profiles:
    """The profiles of the rows of `x`, which is `[num_nodes, num_features]`."""
    if is_bag_of_words(x):
        return _word_profiles(sparse.csr_array(x, dtype=np.float64))
    return _column_profiles(dense(x))


def _word_profiles(x: sparse.csr_array) -> Profiles:
    num_nodes, size = x.shape[0], np.abs(x.data)
    idf = np.log((1 + num_nodes) / (1 + np.bincount(x.indices, minlength=x.shape[1])))
    # The logarithm keeps a column of large amounts among the words from drowning them.
    frequency = np.log1p(size / np.median(size)) if x.nnz else size
    values = np.sign(x.data) * frequency * idf[x.indices]
    weighted = sparse.csr_array((values, x.indices, x.indptr), x.shape)
    length = np.sqrt(weighted.power(2).sum(axis=1))
    components = principal_components(weighted, reciprocal_or_zero(length), _COMPONENTS)
    return Profiles(
        are_words=True,
        components=components,
        magnitude=np.sqrt(x.power(2).sum(axis=1)),
        rarity=length,
        peak=np.zeros(num_nodes),
    )


def _column_profiles(x: Array) -> Profiles:
    num_nodes, spreads = len(x), means_and_spreads(x)[1]
    varying = np.flatnonzero(spreads)
    if len(varying) == 0:
        nothing = np.zeros((num_nodes, 1), dtype=np.float32)
        return Profiles(False, nothing, *np.zeros((3, num_nodes)))
    # One array, with a row for each column, holds the values, then their ranks, then quantiles.
    table = np.empty((len(varying), num_nodes), dtype=np.float32)
    filled(table.T, lambda rows: x[rows].take(varying, axis=1))
    ranks, (centre, unit) = table.view(np.int32), np.empty((2, len(varying)))

    def rank(columns: slice) -> None:
        for column in range(columns.start, columns.stop):
            ordered, ranks[column] = sorted_and_ranked(table[column])
            centre[column], unit[column] = _centre_and_unit(ordered)

    over_blocks(rank, *table.shape)
    surprise = special.ndtri((np.arange(num_nodes) + 1) / (2 * num_nodes)) ** 2
    surprise = np.concatenate([[0], surprise, surprise[-2::-1]], dtype=np.float32)  # by rank
    squared_norm, rarity, peak = np.empty((3, num_nodes))

    def measure(rows: slice) -> None:
        values = x[rows].take(varying, axis=1).astype(np.float64)
        squared_norm[rows] = row_dots(values, values)
        values -= centre
        values /= unit
        peak[rows] = np.abs(values, out=values).max(axis=1)
        rarity[rows] = surprise.take(ranks[:, rows]).sum(axis=0, dtype=np.float64)
        table[:, rows] = ranks[:, rows] / (2 * num_nodes)

    over_blocks(measure, *x.shape)
    components = principal_components(table.T, np.ones(num_nodes), min(_COMPONENTS, len(table)))
    share_a_unit = spreads.max() < _MAX_SPREAD_RATIO * np.median(spreads[varying])
    return Profiles(
        are_words=False,
        components=components,
        magnitude=np.sqrt(squared_norm) * share_a_unit,
        rarity=np.sqrt(rarity),
        peak=peak,
    )


def _centre_and_unit(ordered: Array) -> tuple[float, float]:
    """The median, and the 0.9 quantile of the distances from it.

    Only rows that deviate at all count, so that a mostly constant column has a scale.
    """
    low, high = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    centre = (float(low) + float(high)) / 2
    at_centre = ordered.searchsorted(low, "right") - ordered.searchsorted(low) if low == high else 0
    beyond, share = divmod(0.1 * (len(ordered) - at_centre - 1), 1)
    reach = int(beyond) + 2  # the farthest rows are among this many at either end
    ends = np.concatenate([ordered[:reach], ordered[reach:][-reach:]], dtype=np.float64)
    inner, outer = np.sort(np.abs(ends - centre))[-reach:][:2]
    return centre, outer + share * (inner - outer)
