"""Entities that use devices, addresses and cards, and farms of accounts that reuse them."""

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import NOBODY
from gadmore_core.scoring.practice.events._world import World

_VALUES = 10**12  # Two values that are drawn from so many are never equal by chance.


def logins(world: World, size: int) -> None:
    """Households share much among few, and offices and carriers one address among many."""
    rng, people = world.rng, world.new_nodes(size)
    world.people, world.usual = people, 40
    _use(world, people, world.between(0.05, 7), world.between(0.05, 0.7))
    home = np.cumsum(rng.random(size) < rng.uniform(0.45, 0.85))
    for name in ("address", "device", "card", "phone")[: rng.integers(2, 5)]:
        shared = rng.uniform(0.6, 1) if name == "address" else world.between(0.03, 0.6)
        own, of_home = rng.integers(_VALUES, size=(2, size + 1))
        held = [(people, np.where(rng.random(size) < shared, of_home[home], own[:size]))]
        spare = world.share_of(people, 0.05, 0.5)
        held.append((spare, rng.integers(_VALUES, size=len(spare))))
        crowds = {
            "address": ((0.1, 0.6, 60, 400), (0.02, 0.25, 6, 50)),
            "device": ((0.002, 0.02, 5, 30),),
        }
        for low, high, fewest, most in crowds.get(name, ()):
            users = world.share_of(people, low, high)
            held.append((users, held[0][1][users]))  # They mostly use their own.
            values = rng.integers(_VALUES, size=1 + len(users) // world.count(fewest, most))
            held.append((users, world.popular(values, len(users), 1.5)))
        world.identifiers[name] = held
    # The visitors of a library share both its address and its few computers, now and then.
    for _ in range(rng.choice((0, 2, 6))):
        visitors = world.some(people, world.count(8, 50))
        for name, count in (("address", 1), ("device", world.count(1, 5))):
            held = world.identifiers[name]
            values = world.some(rng.integers(_VALUES, size=count), len(visitors))
            held += [(visitors, values), (visitors, held[0][1][visitors])]


def _use(world: World, nodes: Array, mean: float, churn: float) -> None:
    who = np.append(np.arange(len(nodes)), world.repeated(np.arange(len(nodes)), mean, 0.8))
    start, length = world.lifetimes(len(nodes), churn, 1)
    day = world.by_day(start[who] + length[who] * world.rng.random(len(who)))
    world.add(nodes[who], NOBODY, world.amounts(1, len(who)), day)


def farm(world: World) -> Array:
    """Accounts that draw on a small pool in some columns, and have their own in the rest."""
    rng, rows = world.rng, len(world.events()["source"]) / len(world.people)
    members = world.new_nodes(world.count(4, 50))
    _use(world, members, (rows - 0.9) * world.between(0.3, 1.5), rng.random())
    is_pooled = rng.random(len(world.identifiers)) < 0.6
    is_pooled[rng.integers(1, len(is_pooled))] = True
    for held, pooled in zip(world.identifiers.values(), is_pooled, strict=True):
        pool = rng.integers(_VALUES, size=1 + len(members) // world.count(2, 20))
        for users in (members, world.share_of(members, 0.1, 0.9)):
            own = rng.integers(_VALUES, size=len(users))
            reuses = rng.random(len(users)) < rng.uniform(0.65, 1) * pooled
            held.append((users, np.where(reuses, world.some(pool, len(users)), own)))
    return members


def values_of_rows(world: World, entity: Array) -> dict[str, Array]:
    """For each column, one of its entity's values for each row."""
    columns = {}
    for name, held in world.identifiers.items():
        holder, value = (np.concatenate(part) for part in zip(*held, strict=True))
        order, counts = holder.argsort(kind="stable"), np.bincount(holder)
        chosen = (counts.cumsum() - counts)[entity] + world.rng.integers(counts[entity])
        columns[name] = value[order[chosen]]
    return columns
