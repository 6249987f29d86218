"""Connections between the hosts of a network, and attacks on them."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice.events._world import World

_MINUTE = 1 / 1440  # in days


def traffic(world: World, size: int) -> None:
    """Clients use servers in sessions, and some machines poll or back up others all the time."""
    rng = world.rng
    world.people = world.new_nodes(size * world.between(0.03, 0.5))
    world.shops = world.new_nodes(size * world.between(0.03, 0.6))
    world.is_money, world.usual = False, 1000
    client = world.repeated(world.people, world.between(2000, 7000) / len(world.people), 1.2)
    start, length = world.lifetimes(world.num_nodes, rng.uniform(0, 0.5), 1)
    day = world.by_day(start[client] + length[client] * rng.random(len(client)))
    requests = 1 + rng.lognormal(0, rng.uniform(0.8, 1.6), len(client)).astype(int)
    _sessions(world, client, world.popular(world.shops, len(client)), day, requests)
    for _ in range(world.count(1, 8)):
        one, other = world.some(world.people, 1), world.some(world.shops, 1)
        if rng.random() < 0.6:
            days = world.any_day(world.count(300, 8000))
            world.add(one, other, world.amounts(0.1, len(days), 0.1), days)
            if rng.random() < 0.5:
                world.add(other, one, world.amounts(0.1, len(days), 0.1), days)
        else:
            days = np.arange(rng.random(), world.days, rng.choice((1, 7)))
            sizes = rng.poisson(world.between(300, 3000) / len(days), len(days))
            _sessions(world, one.repeat(len(days)), other.repeat(len(days)), days, sizes)
    for server in world.some(world.shops, rng.integers(4)):  # It is in the news for a day or so.
        visitors, (first, spell) = world.repeated(world.people, 0.5), world.spell(0.002, 0.03)
        days = first + spell * rng.random(len(visitors))
        world.add(visitors, server, world.amounts(1, len(days)), days)


def _sessions(world: World, client: Array, server: Array, day: Array, requests: Array) -> None:
    count = requests.sum()
    days = day.repeat(requests) + world.rng.exponential(3 * _MINUTE, count)
    world.add(client.repeat(requests), server.repeat(requests), world.amounts(1, count, 1.5), days)


def _attacker(world: World) -> Array:
    """An outsider, or a host that was broken into and goes on with its own work."""
    return world.new_nodes(1) if world.rng.random() < 0.5 else world.some(world.people, 1)


def _send(world: World, hosts: Array, targets: Array, count: int, *spell: float) -> Array:
    start, length = world.spell(*spell)
    days = start + length * world.rng.random(count)
    world.add(world.some(hosts, count), world.some(targets, count), world.amounts(1, count), days)
    return hosts


def flood(world: World) -> Array:
    """One host or many swamp a server."""
    is_forged = world.rng.random() < 0.4  # Then the flood seems to come from all over.
    hosts = world.new_nodes(world.count(20, 2000)) if is_forged else _attacker(world)
    return _send(world, hosts, world.popular(world.shops, 1), world.count(100, 3000), 1e-5, 0.003)


def sweep(world: World) -> Array:
    """One host tries address after address."""
    targets = world.some(np.append(world.shops, world.people), count := world.count(20, 600))
    return _send(world, _attacker(world), targets, count, 1e-4, 0.02)


def guessing(world: World) -> Array:
    """One host keeps trying passwords, slowly enough that no one minute stands out."""
    target = world.popular(world.shops, 1)
    return _send(world, _attacker(world), target, world.count(30, 2000), 0.001, 0.15)
