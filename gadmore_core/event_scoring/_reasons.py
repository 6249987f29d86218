"""Why an event has its score."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.event_scoring._evidence import EventEvidence
from gadmore_core.event_scoring._signals import EventSignal
from gadmore_core.event_scoring._weighing import contributions
from gadmore_core.scoring import Combiner

_MAX_SENTENCES, _MIN_SHARE_OF_LARGEST = 2, 0.25
# These only point at the ends, and a finding that cites the event says more.
_VAGUE, _VAGUE_RIVALRY = ("source", "target", "both ends"), 0.3


class EventReasons:
    """Puts the largest parts of events' scores into words. Events are given by position."""

    def __init__(self, evidence: EventEvidence, combiner: Combiner) -> None:
        self._evidence, self._combiner = evidence, combiner

    def brief(self, events: Array) -> tuple[list[str], Array]:
        """The few possible phrases, and for each event the position of its largest part's."""
        # Neighbours in a ranking often have the very same evidence, as a flood's events do.
        is_new = np.arange(len(events)) == 0
        for signal in self._evidence.signals:
            steps = signal.steps[events]
            is_new[1:] |= steps[1:] != steps[:-1]
        leading = self._parts(events[is_new]).argmax(axis=0)
        return [signal.summary for signal in self._evidence.signals], leading[is_new.cumsum() - 1]

    def full(self, events: Array) -> list[str]:
        """With the facts, the largest part first. An event without any has an empty reason."""
        parts = self._parts(events)
        is_named = (parts > 0) & (parts >= _MIN_SHARE_OF_LARGEST * parts.max(axis=0))
        order, signals = np.argsort(-parts, axis=0, kind="stable"), self._evidence.signals
        counts = np.minimum(is_named.sum(axis=0), _MAX_SENTENCES).tolist()
        return [
            _joined([signals[index] for index in largest[:count]], event)
            for event, largest, count in zip(events.tolist(), order.T.tolist(), counts, strict=True)
        ]

    def _parts(self, events: Array) -> Array:
        """`[signals, events]`. What an input adds goes to the signal that set its value."""
        inputs = {name: steps[events] for name, steps in self._evidence.inputs.items()}
        added = dict(zip(inputs, contributions(self._combiner, inputs), strict=True))
        return np.stack(
            [
                added[signal.weighed_as]
                * (signal.steps[events] == inputs[signal.weighed_as])
                * np.float32(_VAGUE_RIVALRY if signal.weighed_as in _VAGUE else 1)
                for signal in self._evidence.signals
            ]
        )


def _joined(signals: list[EventSignal], event: int) -> str:
    said: list[str] = []
    for signal in signals:
        sentence = signal.sentence(event) or signal.summary
        # Two findings on one node need its name only once.
        subject, colon, rest = sentence.partition(": ")
        if colon and any(earlier.startswith(subject + colon) for earlier in said):
            sentence = rest
        said.append(f"{sentence[0].upper()}{sentence[1:]}.")
    return " ".join(dict.fromkeys(said))
