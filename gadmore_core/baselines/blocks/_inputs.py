"""The two ways in which the baselines bring any graph's features to a fixed width."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Matrix
from gadmore_core.baselines.blocks._operators import plus_identity
from gadmore_core.features import dense, stored_by_density
from gadmore_core.numerics.adjacency import reciprocal_or_zero, symmetrically_normalised
from gadmore_core.numerics.principal_components import leading_columns
from gadmore_core.paper.options import PaperOptions

_PROJECTED_WIDTH = 256


@dataclass(frozen=True)
class SvdColumns:
    """The leading columns of the uncentred SVD, `[nodes, width]`."""

    width: int
    follows_row_sum_option: bool = False
    standardised: bool = True  # or else the result's rows are divided by their sums

    def __call__(self, x: Matrix, adjacency: sparse.csr_array, options: PaperOptions) -> Array:
        x = stored_by_density(x)
        scale = _row_scale(x, self.follows_row_sum_option and options.divide_by_row_sum)
        columns = leading_columns(x, scale, self.width, centred=False)
        if self.standardised:
            return (columns - columns.mean(axis=0)) / np.sqrt(columns.var(axis=0) + 1e-5)
        return columns * _row_scale(columns, divide=True)[:, None]


@dataclass(frozen=True)
class PcaHops:
    """Principal components, smoothest first, over zero to two hops: `[nodes, 3, width]`."""

    width: int

    def __call__(self, x: Matrix, adjacency: sparse.csr_array, options: PaperOptions) -> Array:
        x = stored_by_density(x)
        scale = _row_scale(x, options.divide_by_row_sum)
        if x.shape[1] < self.width:
            shape = (x.shape[1], _PROJECTED_WIDTH)
            x = dense(x) @ np.random.default_rng(0).normal(0, _PROJECTED_WIDTH**-0.5, shape)
        columns = leading_columns(x, scale, self.width)
        hops = [columns[:, _roughness(columns, adjacency).argsort(kind="stable")]]
        looped = plus_identity(adjacency) if options.add_self_loops else adjacency
        operator = symmetrically_normalised(looped)
        for _ in range(2):
            hops.append(operator @ hops[-1])
        return np.stack(hops, axis=1)


def _row_scale(x: Matrix, divide: bool) -> Array:
    return reciprocal_or_zero(x.sum(axis=1)) if divide else np.ones(x.shape[0])


def _roughness(columns: Array, adjacency: sparse.csr_array) -> Array:
    """The squared differences across the edges, at unit range. A constant column comes last."""
    extent = np.ptp(columns, axis=0)
    scaled = columns * reciprocal_or_zero(extent)
    differences = adjacency.sum(axis=1) @ scaled**2 - (scaled * (adjacency @ scaled)).sum(axis=0)
    return np.where(extent > 0, differences, np.inf)
