"""From an edge table and a node table to a graph: which column is what, and which node is which."""

from data_contracts.readers.tables._assemble import graph_of_sheets, with_node_sheet
from data_contracts.readers.tables._edge_ids import id_cells

__all__ = ["graph_of_sheets", "id_cells", "with_node_sheet"]
