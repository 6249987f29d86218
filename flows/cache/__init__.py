"""Labels, prepared graphs, models and scores on disk, keyed by content, settings and code."""

from flows.cache._entries import Entry
from flows.cache._figures import load_curves, load_totals
from flows.cache._graphs import PinnedGraph, cached_labels, load_labels, pin
from flows.cache._prepared import cached_preparation, load_prepared, preparation_recipe
from flows.cache._trials import (
    MODEL_FILE,
    SCORES_FILE,
    SourceEntries,
    cached_model,
    cached_scores,
    cached_weights,
    load_scores,
    restore,
)

__all__ = [
    "MODEL_FILE",
    "SCORES_FILE",
    "Entry",
    "PinnedGraph",
    "SourceEntries",
    "cached_labels",
    "cached_model",
    "cached_preparation",
    "cached_scores",
    "cached_weights",
    "load_curves",
    "load_labels",
    "load_prepared",
    "load_scores",
    "load_totals",
    "pin",
    "preparation_recipe",
    "restore",
]
