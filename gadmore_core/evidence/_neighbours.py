"""Disagreement with neighbours: a node's profile against those around it."""

import numpy as np

from data_contracts.cache_lines import empty_rows
from data_contracts.graph import Array
from gadmore_core.column_statistics import means_and_spreads
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._likeness import Likeness, likeness_of
from gadmore_core.evidence._vectors import lengths, normalise, row_dots
from gadmore_core.parallel import filled


def neighbour_signals(edges: Edges, components: Array) -> tuple[dict[str, Array], Likeness]:
    """Cosines, negated, and the edges' likeness. A node with nobody to disagree with gets NaN.

    `components` is used up.
    """
    in_detail = edges.sum_at_nodes(edges.dots(_details(components))) * edges.inverse_degree
    unit = normalise(components)
    near, cosine = edges.neighbour_mean(unit), edges.dots(unit)
    cosines = {
        "unlike_neighbours": row_dots(unit, near),
        "unlike_in_detail": in_detail,
        "unlike_second_neighbours": _to_second_neighbours(edges, unit, near),
        "unlike_any_neighbour": edges.max_at_nodes(cosine, lowest=-1),
    }
    signals = {name: np.where(edges.degree > 0, -value, np.nan) for name, value in cosines.items()}
    return signals, likeness_of(edges, unit, near, cosine)


def _to_second_neighbours(edges: Edges, unit: Array, near: Array) -> Array:
    returning = edges.neighbour_mean(edges.inverse_degree)  # the two-step walks that come back
    far = edges.neighbour_mean(near)
    filled(far, lambda rows: far[rows] - returning[rows, None] * unit[rows])
    return np.where(returning < 0.999, row_dots(unit, far) / (lengths(far) + 1e-3), np.nan)


def _details(components: Array) -> Array:
    """Directions in which minor components count as much as major ones, unless very faint."""
    variance = means_and_spreads(components)[1] ** 2
    spread = np.sqrt(variance + 0.01 * variance.mean() + 1e-30).astype(np.float32)
    return normalise(filled(empty_rows(*components.shape), lambda rows: components[rows] / spread))
