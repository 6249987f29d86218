"""Every signal of behaviour that a graph's events allow."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from data_contracts.graph import Array, Graph
from gadmore_core.evidence._inputs import EVENT_TRAITS
from gadmore_core.evidence._settings import EvidenceSettings
from gadmore_core.evidence._table import Signal
from gadmore_core.evidence.behaviour._activity import activity_measures
from gadmore_core.evidence.behaviour._amounts import amount_measures
from gadmore_core.evidence.behaviour._attempts import attempt_measures
from gadmore_core.evidence.behaviour._chains import chain_measures
from gadmore_core.evidence.behaviour._change import change_measures
from gadmore_core.evidence.behaviour._currencies import Wallets
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.evidence.behaviour._flow import flow_measures
from gadmore_core.evidence.behaviour._identifiers import identifier_measures
from gadmore_core.evidence.behaviour._in_step import in_step_measures
from gadmore_core.evidence.behaviour._life_cycle import life_cycle_measures
from gadmore_core.evidence.behaviour._regular_fraud import regular_fraud_measures
from gadmore_core.evidence.behaviour._reputation import reputation_measures
from gadmore_core.evidence.behaviour._returns import return_measures
from gadmore_core.evidence.behaviour._split_sums import split_sum_measures
from gadmore_core.evidence.behaviour._timing import timing_measures, token_measures
from gadmore_core.evidence.measures import Measure, as_signal, judged
from gadmore_core.features import Peers
from gadmore_core.numerics.parallel import in_parallel

_Source = tuple[Callable[[Events], Iterable[Measure]], Events]


@dataclass(frozen=True)
class Behaviour:
    """What a graph's events add to its evidence. It is empty for a graph without events."""

    signals: list[Signal] = field(default_factory=list)
    traits: Array = field(default_factory=lambda: np.zeros(len(EVENT_TRAITS), np.float32))
    histories: Events | None = None  # of the events that were completed


def behaviour_of(graph: Graph, peers: Peers, settings: EvidenceSettings) -> Behaviour:
    """Measure what each node's events did, and judge each measure among the node's `peers`."""
    records, num_nodes = graph.records, graph.num_nodes
    if records.ends is None or records.ends.shape[1] == 0:
        return Behaviour()
    # A payment that did not go through is no part of anyone's amounts, times or partners.
    completed = None if records.outcomes is None else np.flatnonzero(records.completed())
    done = records.only_completed()
    events = Events(done, num_nodes, settings)
    money = Wallets(done, peers, num_nodes, settings) if records.currency else events
    sources: list[_Source] = [
        (change_measures, events),
        (activity_measures, events),
        (in_step_measures, events),
        (amount_measures, money),
        (split_sum_measures, money),
        (timing_measures, events),
        (flow_measures, money),
        (chain_measures, money),
        (return_measures, money),
        (regular_fraud_measures, money),
        (token_measures, money),
        (lambda own: life_cycle_measures(own, records.node_columns), events),
        (reputation_measures, events),
        (identifier_measures, events),
    ]

    def signals_of(source: _Source) -> list[Signal]:
        measures, own = source
        return [as_signal(own.judged(found, peers), peers, completed) for found in measures(own)]

    signals = [signal for found in in_parallel(signals_of, sources) for signal in found]
    signals += [
        as_signal(judged(own, peers), peers) for own in attempt_measures(records, num_nodes)
    ]
    return Behaviour(signals, _traits(events), events) if signals else Behaviour()


def _traits(events: Events) -> Array:
    sent, received = events.sides[0].count, events.sides[-1].count
    counts = (sent + received)[sent + received > 0]
    traits = {
        "events": 1,
        "amounts": events.usual_amount > 0,
        "times": events.span > 0,
        "ratings": events.records.rating is not None,
        "identifiers": bool(events.records.identifiers),
        "two-way": np.count_nonzero(sent * received) / max(len(counts), 1),
        "history": np.log(counts).mean() if len(counts) else 0,
    }
    return np.array([traits[name] for name in EVENT_TRAITS], np.float32)
