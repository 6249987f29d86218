"""Numeric node features: facts about a matrix, and the matrix that a node table's columns make."""

from gadmore_core.features._attributes import Attributes, attributes_of, for_all_nodes, listed_nodes
from gadmore_core.features._matrices import dense, is_bag_of_words, stored_by_density
from gadmore_core.features._peers import Peers
from gadmore_core.features._plain_matrix import levelled_scores, plain_matrix

__all__ = [
    "Attributes",
    "Peers",
    "attributes_of",
    "dense",
    "for_all_nodes",
    "is_bag_of_words",
    "levelled_scores",
    "listed_nodes",
    "plain_matrix",
    "stored_by_density",
]
