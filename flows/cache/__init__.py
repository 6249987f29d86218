"""Validated and prepared graphs on disk, keyed by content, settings and format version."""

from flows.cache._entries import Entry
from flows.cache._graphs import cached_graph, load_graph, load_labels
from flows.cache._prepared import cached_preparation, load_prepared

__all__ = [
    "Entry",
    "cached_graph",
    "cached_preparation",
    "load_graph",
    "load_labels",
    "load_prepared",
]
