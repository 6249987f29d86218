"""Joining the events of an edge table and the rows of a node table into a graph."""

from gadmore_core.reading.tables._assemble import (
    graph_of_entities,
    graph_of_sheets,
    with_node_sheet,
)

__all__ = ["graph_of_entities", "graph_of_sheets", "with_node_sheet"]
