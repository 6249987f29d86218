"""A generated population and its events, while ordinary life and attacks are added to them."""

from typing import Any

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice._sampling import log_uniform

CARD, TRANSFER, ONLINE, CASH = range(4)  # the channels of an event
DECLINED = 4  # in place of a channel, for an online payment that failed
FIELDS = ("source", "target", "value", "day", "channel", "is_attack")


class World:
    """Nodes are numbered as they are made. An event's value is its amount or its rating."""

    def __init__(self, rng: np.random.Generator, days: float) -> None:
        self.rng, self.days, self.num_nodes = rng, days, 0
        self.people = self.shops = np.empty(0, dtype=np.int64)  # those who act, and those acted on
        self.usual = 1.0  # an everyday amount
        self.is_money, self.scale = True, (0, 0)  # `scale` is that of the ratings, if there are any
        self.identifiers: dict[str, list[tuple[Array, Array]]] = {}  # by column: holders, values
        # Attackers who can be seen only in their attributes, by how those give them away.
        self.disguised: dict[str, list[Array]] = {}
        self.has_types = False  # whether the user says which nodes are people
        self.is_under_attack = False  # Ordinary life is added first, and then the attacks.
        self._batches: list[list[Array]] = []

    def new_nodes(self, count: float) -> Array:
        nodes = np.arange(self.num_nodes, self.num_nodes + max(1, round(count)))
        self.num_nodes += len(nodes)
        return nodes

    def add(
        self,
        source: Any,
        target: Any,
        value: Any,
        day: Any,
        channel: Any = TRANSFER,
        *,
        is_cover: bool = False,
    ) -> None:
        """Events, whose fields are broadcast against each other.

        With `is_cover`, they are what an attacker does to look ordinary, and no part of the attack.
        """
        given = (source, target, value, day, channel, self.is_under_attack and not is_cover)
        fields = np.broadcast_arrays(*map(np.atleast_1d, given))
        self._batches.append([field.ravel() for field in fields])

    def events(self) -> dict[str, Array]:
        """The events that fall within the period, by field."""
        fields = [np.concatenate(field) for field in zip(*self._batches, strict=True)]
        kept = (fields[0] != fields[1]) & (fields[3] >= 0) & (fields[3] < self.days)
        self._batches = [[field[kept] for field in fields]]
        return dict(zip(FIELDS, self._batches[0], strict=True))

    def come_and_go(self, share: float) -> Array:
        """Let a share of the people join, and half as many leave. Returns each node's first day."""
        events, rng = self.events(), self.rng
        joins, leaves = np.zeros(self.num_nodes), np.full(self.num_nodes, self.days)
        for days, chance in ((joins, share), (leaves, share / 2)):
            own = self.people[rng.random(len(self.people)) < chance]
            days[own] = self.any_day(len(own))
        ends = np.stack([events["source"], events["target"]])
        kept = ((joins[ends] <= events["day"]) & (events["day"] <= leaves[ends])).all(axis=0)
        self._batches = [[field[kept] for field in events.values()]]
        return joins

    def between(self, low: float, high: float) -> float:
        """One figure for a whole world or attack, with every order of magnitude equally likely."""
        return log_uniform(self.rng, low, high)

    def count(self, low: float, high: float) -> int:
        return round(self.between(low, high))

    def some(self, nodes: Array, count: Any) -> Array:
        """Drawn evenly, with repeats."""
        return nodes[self.rng.integers(len(nodes), size=count)]

    def share_of(self, nodes: Array, low: float, high: float) -> Array:
        """A share of the nodes that lies between `low` and `high`."""
        return nodes[self.rng.random(len(nodes)) < self.between(low, high)]

    def popular(self, nodes: Array, count: Any, skew: float = 2.5) -> Array:
        """Drawn with the first of the nodes far the likeliest."""
        return nodes[(len(nodes) * self.rng.random(count) ** skew).astype(np.int64)]

    def repeated(self, nodes: Array, mean: Any, unevenness: float = 0.0) -> Array:
        """Each node about `mean` times."""
        rate = mean * self.rng.lognormal(-(unevenness**2) / 2, unevenness, len(nodes))
        return nodes.repeat(self.rng.poisson(rate))

    def amounts(self, size: Any, count: Any, spread: float = 0.8) -> Array:
        """Around `size` times the everyday amount."""
        return self.usual * size * self.rng.lognormal(0, spread, count)

    def any_day(self, count: Any) -> Array:
        return self.rng.uniform(0, self.days, count)

    def by_day(self, days: Array) -> Array:
        """The same days, at hours when people are awake."""
        return np.floor(days) + self.rng.normal(0.58, 0.16, np.shape(days)) % 1

    def lifetimes(self, count: int, churn: float, brevity: float = 2.0) -> tuple[Array, Array]:
        """The first day and the length of each node's activity. A share `churn` come or go."""
        length = np.where(self.rng.random(count) < churn, self.rng.random(count) ** brevity, 1)
        return self.days * self.rng.random(count) * (1 - length), self.days * length

    def spell(self, low: float, high: float) -> tuple[float, float]:
        """The first day and the length of an attack that lasts between these shares of the time."""
        length = self.days * self.between(low, high)
        return self.rng.uniform(0, self.days - length), length
