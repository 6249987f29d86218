"""Every signal of a graph's events."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from data_contracts.graph import Array
from gadmore_core.event_scoring._export import Export
from gadmore_core.event_scoring._habits import amount_signals, habit_signals
from gadmore_core.event_scoring._parties import party_signals
from gadmore_core.event_scoring._peers import peer_signals
from gadmore_core.event_scoring._signals import EventSignal
from gadmore_core.event_scoring._surges import surge_signals
from gadmore_core.findings import Examination
from gadmore_core.numerics.parallel import in_parallel


@dataclass(frozen=True)
class EventEvidence:
    """The signals of one graph's events."""

    export: Export
    signals: list[EventSignal]

    @cached_property
    def inputs(self) -> dict[str, Array]:
        """What the combiner weighs: of the signals that share an input, the highest steps."""
        inputs: dict[str, Array] = {}
        for signal in self.signals:
            rival, own = inputs.get(signal.weighed_as), signal.steps
            inputs[signal.weighed_as] = own if rival is None else np.maximum(rival, own)
        return inputs


def event_evidence(examination: Examination) -> EventEvidence:
    """Measure each event, given the nodes' scores and evidence."""
    analysed, assessment = examination.analysed, examination.assessment
    assert assessment.evidence is not None
    export = Export(analysed.graph, analysed.roles[0])
    sources: list[Callable[[], Iterable[EventSignal]]] = [
        partial(party_signals, export, examination.standings),
        partial(peer_signals, export),
    ]
    if histories := assessment.evidence.histories:
        sources.append(partial(amount_signals, export, histories))
        sources += [
            partial(signals, export, histories, side)
            for side in histories.sides
            for signals in (habit_signals, surge_signals)
            if histories.span and len(side.edge)
        ]
    found = in_parallel(lambda source: list(source()), sources)
    return EventEvidence(export, [signal for own in found for signal in own])
