"""The two parties of each row of an edge table: which columns name them, and who is who."""

from gadmore_core.reading.parties._edge_ids import (
    EdgeIds,
    are_distinct,
    id_cells,
    id_order,
    numbered,
    read_edge_ids,
    spelled_like,
)
from gadmore_core.reading.parties._ends import Ends, end_columns
from gadmore_core.reading.parties._entities import (
    EntityColumns,
    entity_columns,
    read_entity_ids,
    read_link_values,
)
from gadmore_core.reading.parties._holders import read_holder_column
from gadmore_core.reading.parties._id_spaces import id_space, prefixed
from gadmore_core.reading.parties._placeholders import name_nobody

__all__ = [
    "EdgeIds",
    "Ends",
    "EntityColumns",
    "are_distinct",
    "end_columns",
    "entity_columns",
    "id_cells",
    "id_order",
    "id_space",
    "name_nobody",
    "numbered",
    "prefixed",
    "read_edge_ids",
    "read_entity_ids",
    "read_holder_column",
    "read_link_values",
    "spelled_like",
]
