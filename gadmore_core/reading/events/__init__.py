"""From the rows of an edge table to events: who paid whom, how much, when, and with what result."""

from gadmore_core.reading.events._attributes import changing_rows, row_of_each
from gadmore_core.reading.events._read import read_entity_events, read_events

__all__ = ["changing_rows", "read_entity_events", "read_events", "row_of_each"]
