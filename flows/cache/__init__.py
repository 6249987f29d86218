"""Graphs, models and scores on disk, keyed by content, settings and format version."""

from flows.cache._entries import Entry
from flows.cache._graphs import cached_graph, load_graph, load_labels
from flows.cache._prepared import cached_own_preparation, cached_preparation, load_prepared
from flows.cache._trials import (
    MODEL_FILE,
    SCORES_FILE,
    SourceEntries,
    cached_model,
    cached_scores,
    load_figures,
    load_scores,
    restore,
)

__all__ = [
    "MODEL_FILE",
    "SCORES_FILE",
    "Entry",
    "SourceEntries",
    "cached_graph",
    "cached_model",
    "cached_own_preparation",
    "cached_preparation",
    "cached_scores",
    "load_figures",
    "load_graph",
    "load_labels",
    "load_prepared",
    "load_scores",
    "restore",
]
