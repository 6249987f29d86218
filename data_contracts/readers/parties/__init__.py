"""The two parties of each row of an edge table: which columns name them, and who is who."""

from data_contracts.readers.parties._edge_ids import (
    EdgeIds,
    are_distinct,
    id_cells,
    numbered,
    read_edge_ids,
    spelled_like,
)
from data_contracts.readers.parties._ends import Ends, end_columns
from data_contracts.readers.parties._holders import read_holder_column
from data_contracts.readers.parties._id_spaces import id_space, prefixed
from data_contracts.readers.parties._placeholders import name_nobody

__all__ = [
    "EdgeIds",
    "Ends",
    "are_distinct",
    "end_columns",
    "id_cells",
    "id_space",
    "name_nobody",
    "numbered",
    "prefixed",
    "read_edge_ids",
    "read_holder_column",
    "spelled_like",
]
