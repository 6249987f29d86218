"""One graph's verdicts, with the unreviewed nodes that they are compared with."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.learning._features import CONTACT, Feature, Features
from gadmore_core.learning._known import KnownNodes


class Rows(NamedTuple):
    """What a model is fitted to. Each field has an entry for each example."""

    values: Array  # [examples, features]
    labels: Array  # bool
    weights: Array
    is_verdict: Array  # if not, it is an unreviewed node, and its label is a guess

    def take(self, examples: Array) -> "Rows":
        return Rows(*(field[examples] for field in self))

    def of(self, features: Array) -> "Rows":
        return self._replace(values=self.values[:, features])


@dataclass(frozen=True)
class Examples:
    """Nodes are chosen and ordered by score, so that their ids cannot change what is learned."""

    features: Features
    places: Array  # where each feature that is learned from lies in `features`, and then in `extra`
    extra: Array  # [rows, num_nodes], features that depend on the verdicts
    known: KnownNodes  # highest score first
    others: Array  # the unreviewed nodes, highest score first
    returned: Array  # the cleared nodes that have new evidence, which nothing excuses
    above: Array  # [num_nodes], how far each score is above the median, in flag margins

    @cached_property
    def described(self) -> list[Feature]:
        """The features that are learned from."""
        described = self.features.features + [CONTACT] * len(self.extra)
        return [described[place] for place in self.places]

    @cached_property
    def anomalies(self) -> Array:
        return self.known.nodes[self.known.labels]

    @cached_property
    def like_anomalies(self) -> Array:
        """Which nodes have a role in which an anomaly is known."""
        role, count = self.features.role, len(self.features.role_keys)
        return (np.bincount(role[self.known.nodes], self.known.labels, count) > 0)[role]

    @cached_property
    def peers(self) -> Array:
        """The unreviewed nodes in those roles."""
        return self.others[self.like_anomalies[self.others]]

    def values(self, nodes: Array) -> Array:
        """`[nodes, features]`."""
        tables = (self.features.table, self.extra)
        return np.vstack([table.take(nodes, axis=1) for table in tables])[self.places].T

    def rows(self, known: KnownNodes, guessed: Array, worth: float) -> Rows:
        """These verdicts, and the nodes `guessed`, each with a false label and this weight."""
        is_verdict = np.arange(len(known.nodes) + len(guessed)) < len(known.nodes)
        labels = np.append(known.labels, np.zeros(len(guessed), bool))
        values = self.values(np.append(known.nodes, guessed))
        return Rows(values, labels, np.where(is_verdict, 1, worth), is_verdict)


def pooled(parts: Iterable[Rows]) -> Rows:
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def evenly(items: Array, count: int) -> Array:
    """At most `count` of them, at equal distances."""
    count = min(count, len(items))
    return items[(2 * np.arange(count) + 1) * len(items) // max(1, 2 * count)]
