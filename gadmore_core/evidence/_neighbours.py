"""Disagreement with neighbours: a node's profile against those around it."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._likeness import Likeness
from gadmore_core.evidence._profiles import Profiles
from gadmore_core.evidence._vectors import directions, lengths, row_dots


def neighbour_signals(edges: Edges, profiles: Profiles, likeness: Likeness) -> dict[str, Array]:
    """Cosines, negated. A node with nobody to disagree with gets NaN."""
    unit, near = likeness.unit, likeness.near
    returning = edges.neighbour_mean(edges.inverse_degree)  # the two-step walks that come back
    far = edges.neighbour_mean(near) - returning[:, None] * unit
    to_far = row_dots(unit, far) / (lengths(far) + 1e-3)
    cosines = {
        "unlike_neighbours": row_dots(unit, near),
        "unlike_in_detail": edges.mean_at_nodes(edges.dots(_details(profiles.components))),
        "unlike_second_neighbours": np.where(returning < 0.999, to_far, np.nan),
        "unlike_any_neighbour": edges.max_at_nodes(likeness.cosine, lowest=-1),
    }
    return {name: np.where(edges.degree > 0, -value, np.nan) for name, value in cosines.items()}


def _details(components: Array) -> Array:
    """Directions in which minor components count as much as major ones, unless very faint."""
    variance = np.einsum("ij,ij->j", components, components) / len(components)
    return directions(components / np.sqrt(variance + 0.01 * variance.mean() + 1e-30))
