"""Disagreement with neighbours: a node's profile against those around it."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._likeness import Likeness, likeness_of
from gadmore_core.evidence._listed_edges import ListedEdges
from gadmore_core.evidence._vectors import lengths, normalise, row_dots
from gadmore_core.numerics.cache_lines import empty_rows
from gadmore_core.numerics.column_statistics import means_and_spreads
from gadmore_core.numerics.parallel import filled


def neighbour_signals(listed: ListedEdges, components: Array) -> tuple[dict[str, Array], Likeness]:
    """Cosines, negated, and the edges' likeness. A node with nobody to disagree with gets NaN.

    `components` is zero for an unlisted node, and is used up.
    """
    links = listed.links
    in_detail = links.sum_at_nodes(links.dots(_details(components))) * listed.inverse_count
    unit = normalise(components)
    near, cosine = listed.neighbour_mean(unit), links.dots(unit)
    cosines = {
        "unlike_neighbours": row_dots(unit, near),
        "unlike_in_detail": in_detail,
        "unlike_any_neighbour": links.max_at_nodes(cosine, lowest=-1),
    }
    compared = listed.if_listed(listed.count, 0) > 0
    signals = {name: np.where(compared, -value, np.nan) for name, value in cosines.items()}
    signals["unlike_second_neighbours"] = -_to_second_neighbours(listed, unit, near)
    return signals, likeness_of(listed, unit, near, cosine)


def compared_shares(listed: ListedEdges) -> dict[str, Array]:
    """For each signal and listed node, the share of its surroundings that could be compared."""
    edges = listed.edges
    first = listed.count * edges.inverse_degree
    # Each neighbour leads on to its other neighbours, of which a listed node is not one.
    onward = np.maximum(listed.count - 1, 0) / np.maximum(edges.degree - 1, 1)
    second = edges.neighbour_mean(onward) / np.maximum(edges.neighbour_mean(edges.degree > 1), 1e-9)
    direct = ("unlike_neighbours", "unlike_in_detail", "unlike_any_neighbour")
    return dict.fromkeys(direct, first) | {"unlike_second_neighbours": second}


def _to_second_neighbours(listed: ListedEdges, unit: Array, near: Array) -> Array:
    """The node in between needs no attributes, so one side of a two-sided graph is compared too."""
    edges = listed.edges
    returning = edges.neighbour_mean(listed.inverse_count)  # the two-step walks that come back
    far = edges.neighbour_mean(near)
    filled(far, lambda rows: far[rows] - returning[rows, None] * unit[rows])
    compared = (listed.if_listed(edges.degree, 0) > 0) & (returning < 0.999)
    return np.where(compared, row_dots(unit, far) / (lengths(far) + 1e-3), np.nan)


def _details(components: Array) -> Array:
    """Directions in which minor components count as much as major ones, unless very faint."""
    variance = means_and_spreads(components)[1] ** 2
    spread = np.sqrt(variance + 0.01 * variance.mean() + 1e-30).astype(np.float32)
    return normalise(filled(empty_rows(*components.shape), lambda rows: components[rows] / spread))
