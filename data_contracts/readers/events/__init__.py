"""From the rows of an edge table to events: who paid whom, how much, when, and with what result."""

from data_contracts.readers.events._read import read_events

__all__ = ["read_events"]
