"""From the rows of an edge table to events: who paid whom, how much, when, and with what result."""

from gadmore_core.reading.events._read import read_events

__all__ = ["read_events"]
