"""Attacks by many accounts with one owner, and abuses that need no money."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice.events._laundering import recruits
from gadmore_core.scoring.practice.events._world import World


def _values(world: World, shape: tuple[int, ...], is_hostile: bool = False) -> Array:
    """What a crew's events carry: one end of the scale, or amounts that are much alike."""
    low, high = world.scale
    if low == high:
        return world.amounts(world.between(0.05, 4), shape, world.between(0.002, 0.7))
    slip = world.rng.random(shape) < world.between(0.02, 0.3)
    return np.where(is_hostile, low + slip, high - slip)


def _cover(world: World, members: Array, mean: float) -> None:
    """Events copied from ordinary ones."""
    events, who = world.events(), world.repeated(members, mean)
    copied = world.rng.integers(len(events["source"]), size=len(who))
    fields = (events[field][copied] for field in ("target", "value", "day", "channel"))
    world.add(who, *fields, is_cover=True)


def crew(world: World) -> Array:
    """Accounts that act on the same few targets: paid reviewers, a botnet or a cartel."""
    rng, members = world.rng, recruits(world, world.count(5, 80), 0.65)
    targets = world.some(world.shops, world.count(3, 40))
    if rng.random() < 0.5:  # What a crew is paid to promote has few other takers.
        targets = world.new_nodes(len(targets))
    shape, (start, length) = (len(members), len(targets)), world.spell(0.01, 0.99)
    days = (
        start
        + length * rng.random(len(targets))
        + rng.normal(0, length * world.between(0.001, 0.4), shape)
    )
    days[rng.random(shape) > rng.uniform(0.25, 1)] = -1
    world.add(members[:, None], targets, _values(world, shape, rng.random() < 0.2), days)
    _cover(world, members, world.between(0.2, 8))
    return members


def cartel(world: World) -> Array:
    """Established actors who keep turning up together, and so are busier than the rest."""
    rng, events = world.rng, world.events()
    members = np.unique(world.some(events["source"], world.count(5, 20)))
    occasions = rng.integers(len(events["source"]), size=world.count(8, 80))
    shape = (len(members), len(occasions))
    days = np.where(rng.random(shape) < rng.uniform(0.3, 0.9), events["day"][occasions], -1)
    values = events["value"][occasions] * rng.lognormal(0, 0.03, shape)
    world.add(members[:, None], events["target"][occasions], values, days)
    return members


def sybils(world: World) -> Array:
    """New accounts that one funder starts, and that then do the same little."""
    rng, members = world.rng, world.new_nodes(world.count(4, 60))
    (start, length), funder = world.spell(0.002, 0.3), recruits(world, 1, 0.6)
    days, amounts = start + length * rng.random(len(members)), _values(world, members.shape)
    is_relay = rng.random() < 0.2
    world.add(
        np.append(funder, members[:-1]) if is_relay else funder, members, amounts, np.sort(days)
    )
    for target in world.popular(world.shops, rng.integers(4)):
        world.add(
            members,
            target,
            _values(world, members.shape),
            start + length * rng.uniform(1, 2, len(members)),
        )
    if rng.random() < 0.6:
        collector = funder if rng.random() < 0.6 else world.new_nodes(1)
        world.add(members, collector, amounts, start + length * rng.uniform(1.5, 2.5, len(members)))
    if rng.random() < 0.5:  # The owner also moves funds among them.
        movers = world.repeated(members, world.between(0.3, 3))
        moved = start + length * rng.uniform(1, 2, len(movers))
        world.add(movers, world.some(members, len(movers)), world.some(amounts, len(movers)), moved)
    _cover(world, members, world.between(0.05, 4))
    return members


def shared_hosts(world: World) -> Array:
    """Throw-away nodes that hang on the same one or two others."""
    members, hosts = world.new_nodes(world.count(3, 60)), world.new_nodes(world.count(1, 3))
    shape, (start, length) = (len(members), len(hosts)), world.spell(0.01, 0.6)
    world.add(
        members[:, None], hosts, _values(world, shape), start + length * world.rng.random(shape)
    )
    _cover(world, members, world.between(0.05, 0.7))
    return members


def spammer(world: World) -> Array:
    """Reaches out to very many strangers, and hears little back."""
    node, (start, length) = recruits(world, 1, 0.5), world.spell(0.003, 0.99)
    count = round((4 + len(world.events()["source"]) / len(world.people)) * world.between(1.5, 15))
    targets = world.some(world.shops if len(world.shops) > 100 else world.people, count)
    values = _values(world, (count,), world.rng.random() < 0.4)
    world.add(node, targets, values, start + length * world.rng.random(count))
    return node


def hit_and_run(world: World) -> Array:
    """A new account that does a few things at once, and is never seen again."""
    node, count, (start, length) = world.new_nodes(1), world.count(1, 8), world.spell(0.0003, 0.03)
    values = _values(world, (count,), world.rng.random() < 0.5)
    world.add(
        node, world.popular(world.shops, count), values, start + length * world.rng.random(count)
    )
    return node


def swindler(world: World) -> Array:
    """A member whom several others rate as low as they can."""
    rng, node, count = world.rng, recruits(world, 1, 0.7), world.count(2, 20)
    start, length = world.spell(0.002, 0.2)
    raters = world.some(world.events()["source"], count)
    world.add(raters, node, _values(world, (count,), True), start + length * rng.random(count))
    if rng.random() < 0.4:  # It hits back.
        world.add(node, raters[::2], world.scale[0], start + length)
    return node


def _disguised(world: World, how: str, count: int) -> Array:
    nodes = recruits(world, count, fresh=0)
    world.disguised.setdefault(how, []).append(nodes)
    return nodes


def impostors(world: World) -> Array:
    """They act like anyone else, but their attributes all lie at one fringe."""
    return _disguised(world, "fringe", 4)


def misfits(world: World) -> Array:
    """Their attributes are ordinary, but not among those whom they deal with."""
    return _disguised(world, "misfit", 1)


def fantasist(world: World) -> Array:
    """One of its attributes is far beyond belief."""
    return _disguised(world, "wild", 1)
