"""What is measured of single events."""

from collections.abc import Callable
from dataclasses import dataclass

from data_contracts.graph import Array

# What the events' combiner weighs. The order is part of the model format.
EVENT_INPUTS = (
    # Against the other events of the two ends, and of the pair.
    "large",  # for its source, or among similar events
    "large for its pair",
    "new counterparties sent",
    "new counterparties received",
    "new categories",
    "irregular",
    "seldom seen",
    "burst sent",
    "burst received",
    "surge sent",
    "surge between",
    # Against similar events.
    "small",
    "rated low",
    "failed",
    # From the evidence on nodes.
    "behind a flow",
    "behind an episode",
    "behind a sum",
    "behind a habit",
    "source",
    "target",
    "both ends",
    "ring",
)


@dataclass(frozen=True)
class EventSignal:
    """One thing that is measured of every event."""

    weighed_as: str  # the input of the combiner that it is, alone or with others
    # [num_events], the surprise in one byte, as `levels` gives it. A float would take a gigabyte
    # for all the signals of ten million events.
    steps: Array
    summary: str  # what a high value means, in a few words that fit any event
    # For an event's position, the facts as a sentence without its full stop, or None.
    sentence: Callable[[int], str | None]
