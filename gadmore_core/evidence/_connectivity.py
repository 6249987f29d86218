"""Unusual connectivity: how many neighbours a node has, in itself and for its surroundings."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._edges import Edges


def connectivity_signals(edges: Edges) -> dict[str, Array]:
    """The signals of the kind `connectivity`, before calibration. Each is `[num_nodes]`."""
    log_degree = np.log1p(edges.degree)
    return {
        "degree": log_degree,
        "degree_among_neighbours": log_degree - edges.neighbour_mean(log_degree),
    }
