"""Any feature matrix as comparable profiles: words by TF-IDF, other columns by their quantiles."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from data_contracts.graph import Array, Matrix
from gadmore_core.adjacency import reciprocal_or_zero
from gadmore_core.features import dense, is_bag_of_words, quantiles
from gadmore_core.principal_components import principal_components

_COMPONENTS = 32
_MAX_COORDINATES = 128
# Columns whose spreads differ by more than this are in different units, and cannot be added up.
_MAX_SPREAD_RATIO = 4


@dataclass(frozen=True)
class Profiles:
    are_words: bool
    components: Array  # [num_nodes, up to 32], centred and uncorrelated
    coordinates: Array  # [num_nodes, up to 128], a table's own columns if it has few enough
    magnitude: Array  # [num_nodes], the raw row's norm; zero if the columns share no unit
    rarity: Array  # [num_nodes], how improbable the row's values are, column by column
    peak: Array  # [num_nodes], how far out its single most extreme column is


def profiles_of(x: Matrix) -> Profiles:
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
    length = np.sqrt((weighted * weighted).sum(axis=1))
    components = principal_components(weighted, reciprocal_or_zero(length), _COMPONENTS)
    return Profiles(
        are_words=True,
        components=components,
        coordinates=components.astype(np.float32),
        magnitude=np.sqrt((x * x).sum(axis=1)),
        rarity=length,
        peak=np.zeros(num_nodes),
    )


def _column_profiles(x: Array) -> Profiles:
    num_nodes = len(x)
    varying = np.flatnonzero((x != x[0]).any(axis=0))
    ranked = np.zeros((max(1, len(varying)), num_nodes))
    spreads = np.ones(len(ranked))
    squared_norm, rarity, peak = np.zeros((3, num_nodes))
    for row, index in enumerate(varying):
        column = x[:, index].astype(np.float64)
        ranked[row], spreads[row] = quantiles(column), column.std()
        squared_norm += column**2
        rarity += special.ndtri(ranked[row]) ** 2
        deviation = np.abs(column - np.median(column))
        # Among the rows that deviate at all, so that a mostly constant column has a scale.
        np.maximum(peak, deviation / np.quantile(deviation[deviation > 0], 0.9), out=peak)

    components = principal_components(ranked.T, np.ones(num_nodes), min(_COMPONENTS, len(ranked)))
    coordinates = ranked.T if len(ranked) <= _MAX_COORDINATES else components
    share_a_unit = spreads.max() < _MAX_SPREAD_RATIO * np.median(spreads)
    return Profiles(
        are_words=False,
        components=components,
        coordinates=coordinates.astype(np.float32, order="C"),
        magnitude=np.sqrt(squared_norm) * share_a_unit,
        rarity=np.sqrt(rarity),
        peak=peak,
    )
