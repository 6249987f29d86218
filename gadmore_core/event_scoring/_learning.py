"""Learning from labelled events, as corrections to their zero-shot scores."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import special

from data_contracts.currencies import comparable_amounts
from data_contracts.graph import Array
from data_contracts.records import DAY, NOBODY
from gadmore_core.event_scoring._evidence import EventEvidence
from gadmore_core.event_scoring._known import KnownEvents
from gadmore_core.event_scoring._rounds import Rounds, rounds_of
from gadmore_core.event_scoring._track_records import track_records
from gadmore_core.learning import MISSING, Rows, add_trees, boosted_trees, levels, ranks
from gadmore_core.numerics.parallel import over_blocks

_MOST_EXAMPLES = 60_000  # of each sort: anomalous, doubtful and plain
_MOST_NODE_COLUMNS = 16
_NUM_TREES = 150
_TREES = {
    "extra_trees": False,
    "num_leaves": 12,
    "learning_rate": 0.06,
    "min_data_in_leaf": 30,
    "lambda_l2": 5.0,
    "max_delta_step": 3.0,
    "feature_fraction": 0.5,
}
_WELL_ABOVE = 1.5  # of the flag line
_RAISED = 1.0  # What labels added is named in a reason from this much on.
_RESEMBLES = "resembles the events that were labelled as anomalous"


class EventLesson:
    """The events' scores after learning from `known`, and the words for what that changed.

    Args:
        evidence: The events' signals.
        known: Their labels.
        zero_shot: Their scores without labels.
        line: The flag line, at which an event is taken to be as likely anomalous as not.
    """

    def __init__(
        self, evidence: EventEvidence, known: KnownEvents, zero_shot: Array, line: float
    ) -> None:
        self._export, self._known = evidence.export, known
        rounds = rounds_of(evidence.export.records, known, zero_shot)
        self._added = np.empty(len(zero_shot), np.float32)
        self._added[rounds.order] = _corrections(evidence, known, zero_shot - line, rounds)
        scores = zero_shot + self._added
        decided = np.where(
            known.is_anomalous, np.maximum(scores, _WELL_ABOVE * line), np.minimum(scores, 0)
        )
        self.scores = np.where(known.is_labelled, decided, scores)
        self._time = np.empty(len(scores))
        self._time[rounds.order] = rounds.time

    def explained(self, events: Array, reasons: list[str]) -> list[str]:
        """The full `reasons` of these events, after what the labels say of each."""
        return [
            f"{self._sentence(event)} {reason}".strip()
            for event, reason in zip(events.tolist(), reasons, strict=True)
        ]

    def summarise(self, phrases: list[str], positions: Array) -> None:
        """Point each event's brief reason to a new one of `phrases`, where labels decided."""
        for phrase, applies in (
            (_RESEMBLES, (self._added > _RAISED) & (positions > 0)),
            ("labelled as normal", self._known.is_labelled),
            ("labelled as anomalous", self._known.is_anomalous),
        ):
            positions[applies] = len(phrases)
            phrases.append(phrase)

    @cached_property
    def _anomalies(self) -> list[tuple[Array, Array]]:
        """For each end, the anomalous events in order of their node there, and those nodes."""
        events = np.flatnonzero(self._known.is_anomalous)
        nodes = self._export.graph.event_ends[:, events]
        return [(events[own.argsort()], np.sort(own)) for own in nodes]

    def _known_anomalies(self, event: int, end: int) -> Array:
        """The anomalies of earlier rounds that have the same node at this end."""
        (events, nodes), node = self._anomalies[end], self._export.ends(event)[end]
        own = events[slice(*nodes.searchsorted([node, node + (node != NOBODY)]))]
        return own[self._time[own] <= min(np.ceil(self._time[event]) - 1, 0)]

    def _sentence(self, event: int) -> str:
        export = self._export
        if self._known.is_anomalous[event]:
            return "Was labelled as anomalous."
        if self._added[event] <= _RAISED:
            return ""
        by_end = [self._known_anomalies(event, end) for end in (0, 1)]
        latest = [self._time[own].max(initial=-np.inf) for own in by_end]
        end = int(np.argmax(latest))
        if len(own := by_end[end]) == 0:
            return f"{_RESEMBLES.capitalize()}."
        span = own[[self._time[own].argmin(), self._time[own].argmax()]]
        return (
            f"Its {export.records.end_nouns[end]}, {export.name(export.ends(event)[end])}, had "
            f"{export.wording.count(len(own))} labelled as anomalous{export.wording.period(span)}."
        )


def _corrections(evidence: EventEvidence, known: KnownEvents, odds: Array, rounds: Rounds) -> Array:
    """What trees add to the zero-shot log `odds`, in the order of `rounds`."""
    order = rounds.order
    odds, is_anomalous = odds[order], known.is_anomalous[order]
    records = list(
        track_records(evidence.export.graph.event_ends[:, order], is_anomalous, odds, rounds)
    )
    waited = (rounds.time - np.minimum(np.ceil(rounds.time) - 1, 0)).clip(0, 1)
    table = np.vstack(
        [
            *_own_features(evidence, order),
            levels(odds / 3 + 2),
            (255 * waited).astype(np.uint8),
            *records,
        ]
    )

    has_record = np.any([record[0] != MISSING for record in records], axis=0)
    examples, weights = _examples(known.is_labelled[order], is_anomalous, odds, has_record, rounds)
    rows = Rows(table[:, examples].T, is_anomalous[examples], weights, np.ones(len(weights), bool))
    trees = boosted_trees(rows, np.arange(len(table)), _NUM_TREES, _TREES, odds[examples])
    added = np.zeros(len(order), np.float32)
    over_blocks(
        lambda block: add_trees(np.ascontiguousarray(table[:, block]), *trees, added[block]),
        len(order),
        len(table),
    )
    return added


def _own_features(evidence: EventEvidence, order: Array) -> Iterator[Array]:
    """The bytes that depend on no label, for the events in this `order`."""
    export, records = evidence.export, evidence.export.records
    yield from (signal.steps[order] for signal in evidence.signals)
    if records.amount:
        yield ranks(comparable_amounts(records)[order])
    if records.time and records.time.kind == "date":
        days = np.nan_to_num(records.time.values[order]) / DAY
        yield from ((days % period * 255 / period).astype(np.uint8) for period in (1, 7))
    for column in (records.rating, records.currency, records.status, *records.other_edge_columns):
        if column:
            yield ranks(column.values[order])
    ends = export.graph.event_ends[:, order]
    columns = (column.values for column in records.node_columns[:_MOST_NODE_COLUMNS])
    for of_nodes in (export.roles, *columns):
        yield from np.append(ranks(of_nodes), np.uint8(MISSING))[ends]


def _examples(
    is_labelled: Array, is_anomalous: Array, odds: Array, has_record: Array, rounds: Rounds
) -> tuple[Array, Array]:
    """The places of the events to train on, and their weights.

    Unlabelled events from before the last label stand in for normal ones. A suspicious one does so
    only as far as suspicious events were labelled at all, since nobody may have looked at it.
    """
    is_past, suspicion = is_labelled | (rounds.time <= 0), special.expit(odds)
    looked_at = suspicion[is_labelled].sum() / suspicion[is_past].sum()
    weights = np.where(is_labelled, 1, looked_at + (1 - looked_at) * (1 - suspicion) ** 4)
    is_doubtful = has_record | (suspicion > 0.05)
    chosen, chosen_weights = [], []
    for sort in (is_anomalous, ~is_anomalous & is_doubtful, ~is_anomalous & ~is_doubtful):
        places = np.flatnonzero(sort & is_past)
        step = 1 + len(places) // _MOST_EXAMPLES
        chosen.append(places[::step])
        chosen_weights.append(step * weights[places[::step]])
    return np.concatenate(chosen), np.concatenate(chosen_weights)
