"""Which worlds there are, and which attacks turn up in each."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice._sampling import log_uniform
from gadmore_core.scoring.practice.events import (
    _banks,
    _communities,
    _crews,
    _logins,
    _payroll,
    _traffic,
)
from gadmore_core.scoring.practice.events import _laundering as _money
from gadmore_core.scoring.practice.events._export import EventTask, exported
from gadmore_core.scoring.practice.events._world import World

_Attack = Callable[[World], Array]
_MAX_SCHEMES = 60  # of one attack, which bounds the time that a task takes


class WorldKind(NamedTuple):
    """The odds are our prior about what users export, and about what they look for in it."""

    build: Callable[[World, int], None]
    odds: float
    with_times: float  # the share of its exports that have times
    swamped: float  # the share of them in which attackers are more than a few per cent
    attacks: dict[_Attack, float]  # with their odds


_LAUNDERING: dict[_Attack, float] = {
    _money.mule: 3,
    _money.cycle: 3,
    _money.scatter_and_gather: 1,
    _money.structuring: 2,
    _money.ring: 2,
    _money.fan: 1,
    _money.ponzi: 0.7,
}
_CARD_FRAUD: dict[_Attack, float] = {
    _money.takeover: 3,
    _money.card_testing: 2,
    _money.refund_fraud: 1.3,
    _money.bust_out: 1,
    _money.tested_shop: 0.5,
}
_IN_ATTRIBUTES: dict[_Attack, float] = {_crews.misfits: 0.04, _crews.fantasist: 0.025}
_ABUSE: dict[_Attack, float] = {
    _crews.crew: 3,
    _crews.spammer: 1.5,
    _crews.hit_and_run: 1,
    _crews.impostors: 1.5,
}

WORLDS = {
    "bank": WorldKind(
        _banks.bank,
        6,
        0.92,
        0.1,
        _LAUNDERING
        | _CARD_FRAUD
        | {_payroll.ghost_employees: 0.7, _payroll.diverted_incomes: 0.7}
        | {_money.scam: 0.5, _crews.sybils: 0.4, _money.unlicensed_trader: 0.7},
    ),
    "transfers": WorldKind(
        _banks.transfers, 2, 0.85, 0.3, _LAUNDERING | {_money.fan: 3, _money.card_testing: 2}
    ),
    "cards": WorldKind(
        _banks.cards, 2, 0.95, 0.3, _CARD_FRAUD | {_money.takeover: 5, _crews.crew: 1}
    ),
    "ledger": WorldKind(
        _banks.ledger,
        3,
        0.6,
        0.5,
        {_money.scam: 4, _crews.sybils: 4, _money.cycle: 0.5, _money.ring: 0.5, _money.mule: 0.5},
    ),
    "reviews": WorldKind(_communities.reviews, 2, 0.6, 0.5, _ABUSE),
    "trust": WorldKind(_communities.trust, 1.5, 0.75, 0.4, _ABUSE | {_crews.swindler: 7}),
    "contacts": WorldKind(
        _communities.contacts, 3, 0.4, 0.5, _ABUSE | {_crews.sybils: 2, _crews.shared_hosts: 2}
    ),
    "visits": WorldKind(
        _communities.visits, 3, 0.4, 0.5, _ABUSE | {_crews.cartel: 3, _crews.shared_hosts: 1}
    ),
    "logins": WorldKind(_logins.logins, 2, 0.7, 0.1, {_logins.farm: 1}),
}
# An attack on a network is a few hosts and very many events, so it teaches how to score events.
WORLDS_FOR_EVENTS = WORLDS | {
    "traffic": WorldKind(
        _traffic.traffic, 6, 1.0, 0.0, {_traffic.flood: 3, _traffic.sweep: 1, _traffic.guessing: 2}
    )
}


def random_event_task(
    rng: np.random.Generator, worlds: Mapping[str, WorldKind] = WORLDS
) -> tuple[EventTask, list[str]]:
    """A task, and the names of its world and of the one to three attacks in it.

    The attackers are anything from one node to a third of the graph.
    """
    name = list(worlds)[_drawn([kind.odds for kind in worlds.values()], 1, rng)[0]]
    kind, world = worlds[name], World(rng, days=log_uniform(rng, 30, 400))
    kind.build(world, round(log_uniform(rng, 700, 2500)))
    world.is_under_attack = True
    # Any export may have a node table, and an attack that shows nowhere else.
    odds = kind.attacks | {
        attack: share * sum(kind.attacks.values()) for attack, share in _IN_ATTRIBUTES.items()
    }
    count = min(int(rng.integers(1, 4)), len(kind.attacks))
    attacks = [list(odds)[at] for at in _drawn(list(odds.values()), count, rng)]
    wanted = len(world.people) * log_uniform(
        rng, *((0.08, 0.6) if rng.random() < kind.swamped else (0.002, 0.06))
    )
    crews: list[Array] = []
    for attack in attacks:
        own = [attack(world)]
        while sum(map(len, own)) < wanted / len(attacks) and len(own) < _MAX_SCHEMES:
            own.append(attack(world))
        crews += own
    task = exported(world, crews, has_times=rng.random() < kind.with_times)
    if not task.labels.any():  # The only attack fell outside the period.
        return random_event_task(rng, worlds)
    return task, [name, *(attack.__name__ for attack in attacks)]


def _drawn(odds: list[float], count: int, rng: np.random.Generator) -> Array:
    return rng.choice(len(odds), count, replace=False, p=np.array(odds) / sum(odds))
