"""Ordinary life without money: reviews, trust between members, contacts, and visits."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice.events._world import World


def reviews(world: World, size: int) -> None:
    """People who rate items."""
    world.people = world.new_nodes(size / 2)
    world.shops = world.new_nodes(size * world.between(0.1, 1.5))
    world.is_money, world.scale = False, (1, world.rng.choice((5, 5, 10)))
    rater, item, day = _visits(world, world.shops, world.between(2, 14))
    world.add(rater, item, _ratings(world, rater, item), day)


def trust(world: World, size: int) -> None:
    """Members who rate each other after a trade."""
    rng = world.rng
    world.people = world.shops = world.new_nodes(size)
    world.is_money, world.scale = False, ((-10, 10), (-1, 1), (1, 5))[rng.integers(3)]
    one, other, day = _meetings(world, world.between(2, 8))
    world.add(one, other, _ratings(world, one, other), day)
    back = rng.random(len(one)) < rng.uniform(0.1, 0.9)
    delay = rng.exponential(world.days / 500, back.sum())
    world.add(other[back], one[back], _ratings(world, other[back], one[back]), day[back] + delay)


def contacts(world: World, size: int) -> None:
    """Calls, messages or connections, each with a duration or a size."""
    rng = world.rng
    world.people, world.is_money = world.new_nodes(size), False
    world.shops, world.usual = world.people[: size // 30], 100
    one, other, day = _meetings(world, world.between(1.2, 7))
    pair = world.repeated(np.arange(len(one)), world.between(0.1, 4), 1)
    is_reply = rng.random(len(pair)) < rng.uniform(0, 0.5)
    one, other = (
        np.append(first, np.where(is_reply, second[pair], first[pair]))
        for first, second in ((one, other), (other, one))
    )
    day = np.append(
        day, day[pair] + rng.normal(0, world.days * world.between(0.02, 0.4), len(pair))
    )
    world.add(
        one,
        other,
        world.amounts(1, len(one), 1.2),
        world.by_day(day),
        rng.integers(3, size=len(one)),
    )


def visits(world: World, size: int) -> None:
    """Actors and what they act on, such as editors and pages, bidders and tenders, or hosts."""
    rng = world.rng
    world.people, world.is_money = world.new_nodes(size / 2), rng.random() < 0.3
    world.shops, world.usual = world.new_nodes(size * world.between(0.08, 1)), 100
    actor, target, day = _visits(world, world.shops, world.between(0.3, 20))
    size_of_target = rng.lognormal(0, 1, world.num_nodes)[target]
    world.add(actor, target, world.amounts(size_of_target, len(actor), 0.4), day)


def _visits(world: World, targets: Array, mean: float) -> tuple[Array, Array, Array]:
    """Each person's targets and days. People keep to a neighbourhood, and act in sessions."""
    rng, size = world.rng, len(world.people)
    who = np.append(np.arange(size), world.repeated(np.arange(size), mean, rng.uniform(0.5, 1.3)))
    anywhere = world.popular(np.arange(len(targets)), len(who), rng.uniform(1.3, 4))
    home = rng.integers(len(targets), size=size)[who]
    near = (home + rng.normal(0, world.between(10, 150), len(who)).astype(int)) % len(targets)
    target = np.where(rng.random(len(who)) < rng.uniform(0, 0.7), near, anywhere)
    start, length = world.lifetimes(size, rng.uniform(0.1, 0.9), 1)
    day = start[who] + length[who] * rng.random(len(who))
    follows = np.flatnonzero(
        (who[1:] == who[:-1]) & (rng.random(len(who) - 1) < rng.uniform(0, 0.4))
    )
    day[follows + 1] = day[follows] + rng.exponential(0.02, len(follows))
    return world.people[who], targets[target], day


def _meetings(world: World, mean: float) -> tuple[Array, Array, Array]:
    """Pairs of people who are active at the same time, some of whom introduce each other."""
    rng, size = world.rng, len(world.people)
    who = np.append(
        np.arange(size), world.repeated(np.arange(size), 2 * mean, rng.uniform(0.7, 1.6))
    )
    start, length = world.lifetimes(size, rng.uniform(0.2, 1), rng.uniform(0.7, 2))
    length = np.maximum(length, np.minimum(np.bincount(who) / 60, 0.7) * world.days)
    day = np.minimum(start, world.days - length)[who] + length[who] * rng.random(len(who))
    order = day.argsort()[: len(who) // 2 * 2]
    one, other, day = who[order[::2]], who[order[1::2]], day[order[::2]]
    is_local = rng.random(len(one)) < rng.uniform(0, 0.5)
    other = np.where(is_local, (one + rng.integers(-12, 13, len(one))) % size, other)
    return world.people[one], world.people[other], day


def _ratings(world: World, rater: Array, rated: Array) -> Array:
    """Mostly good, with each rater's generosity and each target's quality."""
    (low, high), rng = world.scale, np.random.default_rng(world.num_nodes)
    generosity, quality = rng.normal(0, rng.uniform(0.03, 0.17, (2, 1)), (2, world.num_nodes))
    noise = world.rng.normal(0, rng.uniform(0.08, 0.3), len(rater))
    level = rng.uniform(0.58, 0.85) + generosity[rater] + quality[rated] + noise
    return np.rint(low + (high - low) * level.clip(0, 1))
