"""Improving a zero-shot ranking with a few known nodes of the same graph."""

from gadmore_core.learning._adapt import adapted_parts
from gadmore_core.learning._known import KnownNodes, Labels, known_nodes, positions_of
from gadmore_core.learning._views import views_of

__all__ = ["KnownNodes", "Labels", "adapted_parts", "known_nodes", "positions_of", "views_of"]
