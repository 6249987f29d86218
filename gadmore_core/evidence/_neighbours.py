"""A node's profile against those around it: it may be unlike them, or far too like them."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._likeness import Likeness, likeness_of
from gadmore_core.evidence._listed_edges import ListedEdges
from gadmore_core.evidence._vectors import lengths, normalise, row_dots
from gadmore_core.numerics.cache_lines import empty_rows
from gadmore_core.numerics.column_statistics import means_and_spreads
from gadmore_core.numerics.parallel import filled

_MANY_COPIES = 8  # More than this add little.


def neighbour_signals(listed: ListedEdges, components: Array) -> tuple[dict[str, Array], Likeness]:
    """The signals, and the edges' likeness. A node with nobody to be compared with gets NaN.

    `components` is zero for an unlisted node, and is used up.
    """
    # With one column, half of all pairs have the cosine 1, so likeness says nothing.
    links, reliability = listed.links, 1 - 1 / max(1, components.any(axis=0).sum())
    detailed = links.dots(_details(components))
    in_detail = links.sum_at_nodes(detailed) * listed.inverse_count
    # Only a cosine close to 1 makes a neighbour a copy.
    copies = links.sum_at_nodes(np.square(np.square(np.maximum(2 * detailed - 1, 0))))
    # Among very many neighbours some are alike by chance, so the copies must be most of them.
    copies = (copies * listed.inverse_count) ** 2 * copies / (1 + copies / _MANY_COPIES)
    del detailed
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
    signals["near_copies"] = np.where(compared, np.log1p(reliability * copies), np.nan)
    signals["like_second_neighbours"] = -np.log(
        1.05 + reliability * signals["unlike_second_neighbours"]
    )
    return signals, likeness_of(listed, unit, near, cosine)


def compared_shares(listed: ListedEdges) -> dict[str, Array]:
    """For each signal and listed node, the share of its surroundings that could be compared."""
    edges = listed.edges
    first = listed.count * edges.inverse_degree
    # Each neighbour leads on to its other neighbours, of which a listed node is not one.
    onward = np.maximum(listed.count - 1, 0) / np.maximum(edges.degree - 1, 1)
    second = edges.neighbour_mean(onward) / np.maximum(edges.neighbour_mean(edges.degree > 1), 1e-9)
    direct = ("unlike_neighbours", "unlike_in_detail", "unlike_any_neighbour", "near_copies")
    further = ("unlike_second_neighbours", "like_second_neighbours")
    return dict.fromkeys(direct, first) | dict.fromkeys(further, second)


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
