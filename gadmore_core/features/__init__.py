"""Numeric node features: facts about a matrix, and the matrix that a node table's columns make."""

from gadmore_core.features._columns import feature_matrix, unlisted_nodes
from gadmore_core.features._matrices import dense, is_bag_of_words, stored_by_density
from gadmore_core.features._peers import Peers

__all__ = [
    "Peers",
    "dense",
    "feature_matrix",
    "is_bag_of_words",
    "stored_by_density",
    "unlisted_nodes",
]
