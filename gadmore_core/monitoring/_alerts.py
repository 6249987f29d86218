"""Which nodes a run has news about.

Evidence is measured here in flags: a typical node has 0, and a node on the flag line has 1.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array, Graph
from data_contracts.records import DAY
from data_contracts.storage.cases import Alert, Status
from gadmore_core.findings import Reasons, rings_of
from gadmore_core.learning import (
    NEW_EVIDENCE,
    Study,
    grounds_of,
    has_new_evidence,
    known_nodes,
    positions_of,
)
from gadmore_core.scoring.assessment import LEARNED, Assessment

_WORTH_WATCHING = 0.5  # from here a node below the flag line may have a spare place in the budget
_BEYOND_DOUBT = 1.5  # from here a node is alerted whatever the budget
_LEAST_FRESH = 0.03  # of a node's evidence, this much must rest on the new rows
_WATCHING_SHARE = 2 / 3  # nodes below the line never fill the budget further than this
_LEAST_FLAGGED = 8  # alerts a day that even a small graph has room for
_QUIET_DAYS = 14  # after which a new episode is news, even if it is no worse than the last
_EPOCH, _SECOND = pd.Timestamp(0), pd.Timedelta(seconds=1)


class Allowance(NamedTuple):
    """How many alerts a run may raise."""

    daily: float
    days: float  # that the new rows cover
    spent: int  # by earlier runs on the same day

    @property
    def flagged(self) -> float:
        """The room for flagged nodes, which weaker alerts earlier in the day do not take away."""
        return max(self.daily, _LEAST_FLAGGED) * self.days

    @property
    def watched(self) -> float:
        """The number of alerts up to which nodes below the flag line are added."""
        return _WATCHING_SHARE * self.daily * self.days - self.spent


@dataclass(frozen=True)
class Past:
    """What people have been told, and what they said."""

    members: pd.DataFrame  # as `Cases.members` gives them
    labels: pd.DataFrame  # the standing verdicts on the graph's nodes
    held: Collection[str]  # flagged nodes whose alerts wait for room


class News:
    """Weighs a scored window against the past. `is_new` marks the events that have just come."""

    def __init__(self, study: Study, is_new: Array, past: Past, as_of: float) -> None:
        self._study, self._is_new, self._as_of = study, is_new, as_of
        self._graph = graph = study.analysed.graph
        self._own = self._taught = study.assessment
        # For each node: its evidence at its last alert, and how far an alert or a verdict saw.
        self._told, self._seen = np.full((2, graph.num_nodes), np.nan)
        flags = np.zeros((4, graph.num_nodes), bool)
        self._is_reviewed, self._is_cleared, self._is_back, self._is_held = flags

        self._is_held[_present(list(past.held), graph)[0]] = True
        nodes, places = _present(past.members["node_id"], graph)
        members = past.members.iloc[places]
        self._told[nodes] = members["strength"]
        self._seen[nodes] = (pd.to_datetime(members["as_of"], format="ISO8601") - _EPOCH) / _SECOND
        if len(past.labels):
            self._learn(past.labels)
        self._is_cleared[nodes[members["status"] == "open"]] = False

        # What a node's own verdict teaches about it is no evidence.
        self._strength = _in_flags(self._own)
        self._level = np.where(self._is_reviewed, self._strength, _in_flags(self._taught))

    def alerts(self, allowance: Allowance) -> tuple[list[Alert], list[str]]:
        """The alerts, strongest first, and the flagged nodes that must wait for a later run."""
        nodes = self._candidates()
        fresh = np.ones(len(nodes)) if self._is_new.all() else self._fresh_evidence(nodes)
        # A clearance that still stands gives way only to much, as when a late file has it.
        needed = np.where(self._is_cleared & ~self._is_back, NEW_EVIDENCE, _LEAST_FRESH)[nodes]
        is_news = (fresh >= needed) | (self._is_held & ~self._is_cleared)[nodes]
        nodes, fresh, level = nodes[is_news], fresh[is_news], self._level[nodes[is_news]]
        tier = ((level > 1) | self._is_held[nodes]).astype(int) + (level >= _BEYOND_DOUBT)
        # Within a tier, evidence counts double as far as it is new.
        order = np.lexsort((-level - np.minimum(fresh, level), -tier))
        nodes, tier = nodes[order], tier[order]
        room = np.array([allowance.watched, allowance.flagged, np.inf])[tier]
        fits = np.arange(1, len(nodes) + 1) <= room + 1e-9
        chosen, held = nodes[fits], nodes[~fits & (tier > 0)]
        return self._described(chosen[np.argsort(-self._level[chosen])]), self._ids(held)

    def _learn(self, labels: pd.DataFrame) -> None:
        known = known_nodes(labels, self._graph.node_ids)
        self._taught = self._study.adapted(known)
        assert self._taught.learned and self._taught.learned.outdated and known.until is not None
        self._is_back[self._taught.learned.outdated.nodes] = True
        self._is_reviewed[known.nodes] = True
        self._is_cleared[known.nodes] = ~known.labels
        self._seen[known.nodes] = np.fmax(self._seen[known.nodes], known.until)

    def _candidates(self) -> Array:
        """The nodes that would be worth an alert, if the new rows are part of their evidence."""
        graph, level = self._graph, self._level
        is_active = np.zeros(graph.num_nodes + 1, bool)  # The last entry is for an unknown party.
        is_active[graph.event_ends[:, self._is_new]] = not self._is_new.all()
        is_high = (level > 1) | ((is_active[:-1] | self._is_held) & (level >= _WORTH_WATCHING))
        is_unknown = np.isnan(self._told) & ~self._is_reviewed
        is_worse = (level > 1) & (self._strength >= self._told + NEW_EVIDENCE)
        has_waited = self._seen < self._as_of - _QUIET_DAYS * DAY
        quiet = np.flatnonzero((level > 1) & has_waited & ~self._is_cleared)
        is_worse[quiet] |= has_new_evidence(graph, self._own, quiet, self._seen[quiet])
        return np.flatnonzero(is_high & (is_unknown | is_worse | self._is_cleared & self._is_back))

    def _fresh_evidence(self, nodes: Array) -> Array:
        """How much of each node's evidence rests on the new events, by their share of its sums."""
        graph, is_new, fresh = self._graph, self._is_new, np.zeros(len(nodes))
        for place, grounds in enumerate(grounds_of(graph, self._own, nodes)):
            for _, added, events, sizes in grounds:
                if (own := is_new[events]).any():
                    fresh[place] += added * np.average(own, weights=sizes if sizes.any() else None)
        new, every = (
            np.bincount(ends.ravel() + 1, minlength=graph.num_nodes + 1)[nodes + 1]
            for ends in (graph.event_ends[:, is_new], graph.event_ends)
        )
        share = new / np.maximum(every, 1)
        if LEARNED in self._taught.parts:
            # Verdicts teach from all that a node does, so each of its events has an equal share.
            learned = self._taught.parts[LEARNED][nodes] / _margin(self._taught)
            fresh += np.maximum(learned, 0) * ~self._is_reviewed[nodes] * share
        # All about a newcomer is new, its attributes too.
        return np.where(share == 1, self._level[nodes], fresh)

    def _described(self, nodes: Array) -> list[Alert]:
        if len(nodes) == 0:
            return []
        rings, reviewed = rings_of(self._study.analysed, self._taught), self._is_reviewed[nodes]
        reasons = np.empty(len(nodes), object)
        for assessment, own in ((self._own, reviewed), (self._taught, ~reviewed)):
            reasons[own] = Reasons(assessment, rings).full(nodes[own])
        scores = np.where(reviewed, self._own.scores[nodes], self._taught.scores[nodes])
        in_rings = np.flatnonzero(rings.number * ~self._is_cleared)
        partners = pd.Series(self._ids(in_rings)).groupby(rings.number[in_rings]).agg(list)
        return [
            Alert(
                node_id,
                self._status(node),
                float(score),
                bool(self._level[node] > 1),
                reason,
                float(self._strength[node]),
                partners.get(rings.number[node], ()),
            )
            for node, node_id, score, reason in zip(
                nodes, self._ids(nodes), scores, reasons, strict=True
            )
        ]

    def _status(self, node: int) -> Status:
        if self._is_cleared[node]:
            return "reopened"
        return "new" if np.isnan(self._told[node]) and not self._is_reviewed[node] else "worsened"

    def _ids(self, nodes: Array) -> list[str]:
        return list(map(str, self._graph.node_ids.take(nodes)))


def _present(node_ids: Collection[str], graph: Graph) -> tuple[Array, Array]:
    """The nodes that these ids name, and the places of those ids among the others."""
    nodes = positions_of(node_ids, graph.node_ids) if len(node_ids) else np.empty(0, np.int64)
    return nodes[nodes >= 0], np.flatnonzero(nodes >= 0)


def _margin(assessment: Assessment) -> float:
    return assessment.flag_line - assessment.median


def _in_flags(assessment: Assessment) -> Array:
    return (assessment.scores - assessment.median) / _margin(assessment)
