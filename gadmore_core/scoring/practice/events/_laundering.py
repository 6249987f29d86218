"""Attacks that move money. Each adds one scheme to a world, and returns those who took part."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice.events._world import (
    CARD,
    CASH,
    DECLINED,
    ONLINE,
    TRANSFER,
    World,
)


def recruits(world: World, count: int, fresh: float = 0.3) -> Array:
    """Ordinary people, who keep their other activity, or with the chance `fresh` new accounts."""
    if world.rng.random() < fresh:
        return world.new_nodes(count)
    return world.rng.choice(world.people, min(count, len(world.people)), replace=False)


def _size(world: World) -> float:
    """In everyday amounts. Some schemes hide among sums of the ordinary size."""
    return world.between(0.7, 3) if world.rng.random() < 0.2 else world.between(5, 250)


def mule(world: World) -> Array:
    """Gathers from many and sends on to a few, or the reverse, once or several times."""
    rng, node, size = world.rng, recruits(world, 1), _size(world) ** 0.7
    for _ in range(rng.choice((1, 1, 2, 3))):
        (start, length), kept = world.spell(0.003, 0.07), rng.uniform(0.75, 1)
        many, few = (world.some(world.people, world.count(*span)) for span in ((3, 25), (1, 3)))
        amounts = world.amounts(size, len(many), 0.5)
        days = start + length * rng.random(len(many))
        lump, lag = amounts.sum() / len(few), length * rng.uniform(0.02, 0.6, len(few))
        if (style := rng.random()) < 0.55:
            world.add(many, node, amounts, days)
            world.add(node, few, kept * lump, start + length + lag, rng.choice((TRANSFER, CASH)))
        elif style < 0.8:  # each receipt goes on by itself
            world.add(many, node, amounts, days)
            world.add(node, world.some(few, len(many)), kept * amounts, days + lag[0])
        else:
            world.add(few, node, lump, start - lag)
            world.add(node, many, kept * amounts, days)
    return node


def cycle(world: World) -> Array:
    """A sum that goes from hand to hand, and often back to the first."""
    rng, members = world.rng, recruits(world, world.count(3, 9))
    skim, size, is_closed = world.between(0.005, 0.16), 2 * _size(world), rng.random() < 0.6
    route = np.append(members, members[0] if is_closed else world.some(world.people, 1))
    for _ in range(rng.choice((1, 1, 2, 4))):
        start, length = world.spell(0.005, 0.25)
        amounts = (
            world.amounts(size, 1, 0.3) * (1 - skim * rng.uniform(0.5, 1.5, len(members))).cumprod()
        )
        world.add(
            route[:-1], route[1:], amounts, start + length * np.sort(rng.random(len(members)))
        )
    return members


def scatter_and_gather(world: World) -> Array:
    """One account pays another through several go-betweens."""
    rng, members = world.rng, recruits(world, 2 + world.count(3, 12))
    (start, length), ways = world.spell(0.005, 0.12), members[2:]
    amounts, days = (
        world.amounts(_size(world), len(ways), 0.2),
        start + length * rng.random(len(ways)),
    )
    world.add(members[0], ways, amounts, days)
    onward = amounts * rng.uniform(rng.uniform(0.8, 0.98), 1, len(ways))
    world.add(ways, members[1], onward, days + length * rng.random(len(ways)))
    return members


def structuring(world: World) -> Array:
    """Sums just under a limit, at any pace."""
    rng, node, count = world.rng, recruits(world, 1, 0.15), world.count(4, 18)
    limit = 10 ** np.ceil(np.log10(world.usual * world.between(15, 150))) * rng.choice(
        (1, 1, 0.5, 0.3)
    )
    amounts = limit * rng.uniform(1 - world.between(0.03, 0.5), 0.999, count)
    start, length = world.spell(0.04, 0.95)
    days = start + (7.0 * np.arange(count) if rng.random() < 0.2 else length * rng.random(count))
    others = world.some(world.some(np.append(world.people, world.shops), world.count(1, 8)), count)
    payer, payee = (node, others) if rng.random() < 0.5 else (others, node)
    world.add(payer, payee, amounts, days, rng.choice((TRANSFER, CASH)))
    return node


def ring(world: World) -> Array:
    """A group that trades within itself."""
    rng, members = world.rng, recruits(world, world.count(4, 16), 0.2)
    payer = world.repeated(members, world.between(0.4, 1.5) * len(members))
    (start, length), size = world.spell(0.1, 0.99), _size(world) ** 0.7
    days = start + length * rng.random(len(payer))
    world.add(payer, world.some(members, len(payer)), world.amounts(size, len(payer), 0.5), days)
    return members


def takeover(world: World) -> Array:
    """Someone else drains an account or a card: dear, hurried, and often to strangers at night."""
    rng, node, count = world.rng, recruits(world, 1, 0), world.count(2, 14)
    events = world.events()
    own = np.flatnonzero(events["source"] == node)
    start, length = world.spell(0.0002, 0.1)
    days = start + length * rng.random(count)
    if rng.random() < 0.4:
        days = np.floor(days) + rng.uniform(0, 0.2, count)
    payees = world.some(world.shops, count)
    if len(own) and rng.random() < 0.3:
        payees = events["target"][world.some(own, count)]
    elif np.isin(events["target"], world.people).mean() > 0.05 and rng.random() < 0.6:
        payees = world.some(world.some(world.people, 3), count)
    usual = np.median(events["value"][own]) / world.usual if len(own) else 1
    amounts = world.amounts(usual * world.between(3, 40), count, 0.4)
    world.add(node, payees, amounts, days, rng.choice((CARD, ONLINE, TRANSFER)))
    return node


def card_testing(world: World) -> Array:
    """Many token payments in a hurry, most of which may be declined."""
    node, count, (start, length) = recruits(world, 1), world.count(6, 40), world.spell(0.0003, 0.05)
    shops = world.some(world.some(world.shops, world.count(1, 12)), count)
    days = start + length * world.rng.random(count)
    is_declined = world.rng.random(count) < world.rng.choice((0, 0.8, 1, 1))
    channel = np.where(is_declined, DECLINED, ONLINE)
    world.add(node, shops, world.amounts(0.03, count, 0.5), days, channel)
    return node


def tested_shop(world: World) -> Array:
    """A shop at which many stolen cards are tried with token payments."""
    node, count = world.some(world.shops, 1), world.count(12, 150)
    start, length = world.spell(0.0003, 0.02)
    cards, days = world.some(world.people, count), start + length * world.rng.random(count)
    world.add(cards, node, world.amounts(0.03, count, 0.5), days, ONLINE)
    return node


def refund_fraud(world: World) -> Array:
    """Refunds for what was never bought."""
    node, count, (start, length) = (
        recruits(world, 1, 0.1),
        world.count(3, 15),
        world.spell(0.05, 0.9),
    )
    shops = world.some(world.popular(world.shops, world.count(1, 4)), count)
    days = world.by_day(start + length * world.rng.random(count))
    world.add(shops, node, world.amounts(world.between(1.5, 15), count, 0.5), days, CARD)
    return node


def bust_out(world: World) -> Array:
    """A new or quiet account that suddenly spends all that it can."""
    rng, node, count = world.rng, world.new_nodes(1), world.count(6, 30)
    start, length = world.spell(0.01, 0.12)
    early = rng.uniform(0, start * rng.random(), world.count(1, 8))
    shops = world.popular(world.shops, len(early))
    world.add(node, shops, world.amounts(0.7, len(early)), early, CARD, is_cover=True)
    amounts, days = (
        world.amounts(world.between(2, 30), count, 0.6),
        start + length * rng.random(count),
    )
    world.add(node, world.some(world.shops, count), amounts, days, rng.choice((CARD, CASH)))
    return node


def scam(world: World) -> Array:
    """A new account that many victims pay once, and that is soon emptied and left."""
    rng, node, count = world.rng, world.new_nodes(1), world.count(4, 60)
    start, length = world.spell(0.003, 0.1)
    victims = world.some(world.people, count) if rng.random() < 0.5 else world.new_nodes(count)
    amounts = world.amounts(world.between(0.5, 8), count, 1.1)
    world.add(victims, node, amounts, start + length * rng.random(count) ** 2)
    shares = rng.dirichlet(np.ones(world.count(1, 5))) * amounts.sum()
    world.add(
        node,
        world.some(world.people, len(shares)),
        shares,
        start + length * rng.uniform(0.3, 1.6, len(shares)),
    )
    return node


def fan(world: World) -> Array:
    """Several accounts that keep paying one, or being paid by one, over a short spell."""
    rng, members = world.rng, recruits(world, 1 + world.count(4, 14), 0.1)
    spokes, (start, length) = (
        world.repeated(members[1:], world.between(1.5, 5)),
        world.spell(0.01, 0.2),
    )
    payer, payee = (spokes, members[0]) if rng.random() < 0.5 else (members[0], spokes)
    amounts = world.amounts(_size(world) ** 0.7, len(spokes), world.between(0.02, 0.4))
    world.add(payer, payee, amounts, start + length * rng.random(len(spokes)))
    return members


def unlicensed_trader(world: World) -> Array:
    """A personal account that is paid like a shop. Only the accounts' types show it."""
    world.has_types, node, count = True, recruits(world, 1, 0), world.count(25, 300)
    days = world.by_day(world.any_day(count))
    world.add(world.some(world.people, count), node, world.amounts(1, count), days, CARD)
    return node


def ponzi(world: World) -> Array:
    """Takes deposits from ever more people, and pays the early ones returns out of them."""
    rng, node, count = world.rng, recruits(world, 1, 0.2), world.count(12, 80)
    start, length = world.spell(0.3, 0.95)
    investors, days = world.some(world.people, count), start + length * rng.random(count) ** 0.6
    deposits = world.amounts(world.between(8, 80), count, 0.6).round(-1)
    world.add(investors, node, deposits, days)
    period = rng.choice((7, 14, 30, length * rng.uniform(0.1, 0.3)))
    later = days[:, None] + period * np.arange(1, rng.integers(3, 8))
    world.add(node, investors[:, None], deposits[:, None] * rng.uniform(0.05, 0.3), later)
    return node
