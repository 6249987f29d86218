"""Scores for single events, such as payments, built on the evidence that scores nodes."""

from gadmore_core.event_scoring._evidence import event_evidence
from gadmore_core.event_scoring._known import KnownEvents, known_events
from gadmore_core.event_scoring._table import as_frame, event_table
from gadmore_core.event_scoring._weighing import event_combiner, event_sample

__all__ = [
    "KnownEvents",
    "as_frame",
    "event_combiner",
    "event_evidence",
    "event_sample",
    "event_table",
    "known_events",
]
