"""Ordinary life with money: at a retail bank, on cards, and on a public ledger."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice.events._world import CARD, CASH, ONLINE, World

_MONTH = 30.4


def bank(world: World, size: int) -> None:
    """People with salaries, rent, households and friends, among shops and a few marketplaces."""
    world.usual, world.people = world.between(10, 80), world.new_nodes(size)
    world.shops = world.new_nodes(size * world.between(0.02, 0.1))
    _shopping(world, world.between(3, 60))
    _friends(world, world.between(0.7, 6))
    for habit in (_salaries, _rent, _households, _marketplaces, _clubs, _large_purchases, _trips):
        if world.rng.random() < 0.8:
            habit(world)
    joins = world.come_and_go(world.between(0.01, 0.15))
    new = np.flatnonzero(joins)  # They bring some money with them, and then spend it.
    world.add(world.some(world.people, len(new)), new, world.amounts(15, len(new)), joins[new])


def transfers(world: World, size: int) -> None:
    """Accounts that only pay each other, some of them very widely."""
    rng, people = world.rng, world.new_nodes(size)
    world.usual, world.people, world.shops = world.between(20, 2000), people, people[: size // 20]
    payers = world.repeated(people, world.between(2, 14), rng.uniform(0.2, 1))
    payees = world.popular(people, len(payers), rng.uniform(1, 2.5))
    spread = rng.uniform(0.3, 1.6)
    world.add(payers, payees, world.amounts(1, len(payers), spread), world.any_day(len(payers)))
    for habit in (_salaries, _households, _large_purchases):
        if rng.random() < 0.3:
            habit(world)


def cards(world: World, size: int) -> None:
    """Cardholders and the shops that they pay."""
    world.usual, world.people = world.between(10, 80), world.new_nodes(size / 2)
    world.shops = world.new_nodes(size * world.between(0.05, 0.8))
    _shopping(world, world.between(6, 70))
    if world.rng.random() < 0.6:
        _trips(world)
    world.come_and_go(world.between(0.005, 0.25))


def ledger(world: World, size: int) -> None:
    """Addresses of every age and wealth, most used once or twice, around a few exchanges."""
    rng = world.rng
    world.people, world.shops = world.new_nodes(size), world.new_nodes(world.between(5, 40))
    owner = world.repeated(np.arange(size), world.between(1.5, 7), rng.uniform(1, 1.8))
    start, length = world.lifetimes(size, rng.uniform(0.6, 1), rng.uniform(1, 2.5))
    # Those who stay for long do more.
    length = np.maximum(
        length, np.minimum(np.bincount(owner, minlength=size) / 40, 0.7) * world.days
    )
    day = np.minimum(start, world.days - length)[owner] + length[owner] * rng.random(len(owner))
    wealth = rng.lognormal(0, rng.uniform(1, 2.5), size)
    amount = world.amounts(wealth[owner], len(owner), rng.uniform(0.7, 1.8))
    strangers = world.new_nodes(len(owner) * world.between(0.2, 1.5))
    regular = world.some(np.append(world.people, strangers), (size, 3))
    choices = (
        world.popular(world.shops, len(owner)),
        regular[owner, rng.integers(3, size=len(owner))],
        world.some(strangers, len(owner)),
    )
    other = np.choose(rng.choice(3, len(owner), p=rng.dirichlet((3, 3, 3))), choices)
    is_out = rng.random(len(owner)) < rng.beta(1.5, 1.5, size)[owner]
    own = world.people[owner]
    world.add(np.where(is_out, own, other), np.where(is_out, other, own), amount, day)
    # Deposit addresses and traders send on whatever arrives.
    swept = ~is_out & (rng.random(size) < world.between(0.03, 0.3))[owner]
    delay = rng.exponential(world.days * 0.002, swept.sum())
    world.add(own[swept], world.shops[owner[swept] % 5], 0.995 * amount[swept], day[swept] + delay)


def _shopping(world: World, visits: float) -> None:
    rng, size = world.rng, len(world.people)
    who = world.repeated(np.arange(size), visits, rng.uniform(0.3, 0.9))
    skew = rng.uniform(1, 3.5)
    favourites = world.popular(np.arange(len(world.shops)), (size, world.count(3, 25)), skew)
    # Most of a person's shops are in their own town, and some towns are small.
    towns = world.count(1, 40)
    town = world.popular(np.arange(towns), (size, 1), 2)
    is_local = rng.random(favourites.shape) < rng.uniform(0.4, 0.95)
    local = (favourites // towns * towns + town) % len(world.shops)
    favourites = np.where(is_local, local, favourites)
    shop = favourites[who, world.popular(np.arange(favourites.shape[1]), len(who), 1.7)]
    is_new = rng.random(len(who)) < world.between(0.03, 0.6)
    shop[is_new] = world.popular(np.arange(len(world.shops)), is_new.sum(), skew)
    wealth = rng.lognormal(0, rng.uniform(0.2, 0.8), size)
    prices = rng.lognormal(0, rng.uniform(0, 0.7), len(world.shops))
    amount = world.amounts(wealth[who] * prices[shop], len(who), rng.uniform(0.35, 1))
    day = world.by_day(world.any_day(len(who)))
    channel = rng.choice((CARD, ONLINE, CASH), len(who), p=rng.dirichlet((8, 2, 1)))
    payer, payee = world.people[who], world.shops[shop]
    world.add(payer, payee, amount, day, channel)
    back = rng.random(len(who)) < world.between(0.001, 0.025)
    refund = amount[back] * rng.choice((1, 0.5), back.sum())
    world.add(payee[back], payer[back], refund, day[back] + rng.uniform(1, 14, back.sum()), CARD)


def _friends(world: World, payments: float) -> None:
    rng, size = world.rng, len(world.people)
    who = world.repeated(np.arange(size), payments, 0.7)
    near = (np.arange(size)[:, None] + rng.integers(-10, 11, (size, 5))) % size
    friends = np.where(
        rng.random(near.shape) < rng.random(), near, rng.integers(size, size=near.shape)
    )
    friend = world.people[friends[who, rng.integers(5, size=len(who))]]
    amount, day = world.amounts(1.5, len(who), 1), world.by_day(world.any_day(len(who)))
    world.add(
        world.people[who],
        friend,
        np.where(rng.random(len(who)) < 0.3, amount.round(-1) + 10, amount),
        day,
    )
    # One pays a bill, and the others pay their shares back.
    hosts = np.searchsorted(world.people, world.share_of(world.people, 0.02, 0.3))
    share, day = world.amounts(1, (len(hosts), 1), 0.6), world.any_day((len(hosts), 1))
    host = world.people[hosts, None]
    world.add(host, world.popular(world.shops, host.shape), 6 * share, day, CARD)
    world.add(world.people[friends[hosts]], host, share, day + rng.exponential(1, (len(hosts), 5)))


def regularly(
    world: World,
    payer: Array,
    payee: Array,
    amount: Array,
    first: Array,
    period: float = _MONTH,
    variation: float = 0.0,
) -> None:
    """A series for each pair. Some begin late or end early."""
    rng = world.rng
    day = first[:, None] % period + period * np.arange(-1, world.days / period + 1)
    start, length = world.lifetimes(len(payer), 0.1, 0.7)
    day = np.where((day >= start[:, None]) & (day <= (start + length)[:, None]), day, -1)
    amounts = amount[:, None] * rng.lognormal(0, variation, day.shape)
    world.add(payer[:, None], payee[:, None], amounts, day)


def _salaries(world: World) -> None:
    rng, staff = world.rng, world.share_of(world.people, 0.15, 0.9)
    employers = world.new_nodes(len(staff) / world.between(8, 60) + 2)
    if rng.random() < 0.4:
        employers = world.some(world.shops, len(employers))
    firm = world.popular(np.arange(len(employers)), len(staff), 2)
    payday, salary = rng.uniform(22, 30, len(employers))[firm], world.amounts(60, len(staff), 0.4)
    is_weekly = (rng.random(len(employers)) < 0.15)[firm]
    for own, period, variation in (
        (is_weekly, 7, 0.15),
        (~is_weekly, _MONTH, world.between(0.002, 0.08)),
    ):
        pay = salary[own] * period / _MONTH
        regularly(world, employers[firm[own]], staff[own], pay, payday[own], period, variation)
    own = ~is_weekly & (rng.random(len(staff)) < world.between(0.005, 0.08))
    passed = salary[own] * rng.uniform(0.6, 1, own.sum())
    regularly(
        world,
        staff[own],
        world.some(world.people, own.sum()),
        passed,
        payday[own] + 0.7,
        variation=0.02,
    )
    # A few couples work at one firm, and pay both salaries into one account or hand them on to it.
    couples = np.flatnonzero(~is_weekly & (rng.random(len(staff)) < world.between(0.001, 0.02)))
    pay, joint = salary[couples], world.some(world.people, len(couples))
    partners = staff[couples] if rng.random() < 0.5 else world.some(world.people, len(couples))
    regularly(world, employers[firm[couples]], partners, 0.7 * pay, payday[couples])
    for own in (staff[couples], partners)[: rng.choice((0, 2))]:
        regularly(world, own, joint, pay * rng.uniform(0.3, 0.7, len(pay)), payday[couples] + 1)
    # Shops pay their owners whenever there is something to spare.
    shop = world.repeated(np.arange(len(world.shops)), world.between(0.1, 2))
    owner = world.some(world.people, len(world.shops))[shop]
    world.add(world.shops[shop], owner, world.amounts(50, len(shop), 1), world.any_day(len(shop)))
    # Firms also pay each other's invoices.
    payer = world.repeated(employers, world.between(0.5, 8), 0.8)
    payee = world.some(np.append(employers, world.shops), len(payer))
    world.add(payer, payee, world.amounts(100, len(payer), 1.1), world.any_day(len(payer)))


def _rent(world: World) -> None:
    rng, tenants = world.rng, world.share_of(world.people, 0.1, 0.5)
    landlords = world.some(world.people, 1 + round(len(tenants) / world.between(2, 15)))
    landlord, rent = (
        world.popular(landlords, len(tenants), 2),
        world.amounts(22, len(tenants), 0.35),
    )
    regularly(world, tenants, landlord, rent.round(-1) + 10, rng.uniform(0, 3, len(tenants)))
    payers = world.share_of(world.people, 0.1, 0.8)
    bills, utility = world.amounts(2, len(payers), 0.4), world.some(world.shops[:3], len(payers))
    regularly(
        world, payers, utility, bills, world.any_day(len(payers)), variation=rng.uniform(0, 0.2)
    )


def _households(world: World) -> None:
    """Members pay each other, and sometimes go shopping together."""
    rng = world.rng
    homes = world.some(world.people, (round(len(world.people) * world.between(0.03, 0.2)), 5))
    sizes = rng.choice((2, 3, 4, 5), len(homes), p=(0.5, 0.25, 0.18, 0.07))
    home = world.repeated(np.arange(len(homes)), world.between(1, 5) * sizes)
    payer, payee = (homes[home, rng.integers(sizes[home])] for _ in range(2))
    day = world.by_day(world.any_day(len(home)))
    world.add(payer, payee, world.amounts(3, len(home), 1.1), day)
    outings = rng.random(len(home)) < world.between(0.02, 0.4)
    both = np.stack([payer[outings], payee[outings]])
    shop = world.popular(world.shops, outings.sum())
    world.add(both, shop, world.amounts(1, both.shape), day[outings], CARD)


def _marketplaces(world: World) -> None:
    rng = world.rng
    for market in world.new_nodes(world.between(1, 4)):
        buyers = world.repeated(world.people, world.between(0.2, 1.5), 1)
        world.add(buyers, market, world.amounts(1, len(buyers)), world.any_day(len(buyers)), ONLINE)
        sellers = world.share_of(world.people, 0.005, 0.04)
        payout = world.amounts(4 * len(buyers) / world.days / (len(sellers) + 1), len(sellers))
        regularly(
            world,
            np.full(len(sellers), market),
            sellers,
            payout,
            np.full(len(sellers), rng.uniform(0, 7)),
            7,
            0.6,
        )


def _clubs(world: World) -> None:
    """A treasurer collects equal sums, and pays for something with them."""
    rng = world.rng
    for treasurer in world.share_of(world.people, 0.001, 0.01):
        members, fee = world.some(world.people, world.count(4, 25)), world.amounts(1.5, 1, 1)
        start, length = world.spell(0.04, 0.3)
        world.add(
            members,
            treasurer,
            fee * rng.lognormal(0, rng.choice((0, 0.3)), len(members)),
            start + length * rng.random(len(members)),
        )
        world.add(
            treasurer,
            world.some(world.shops, 1),
            fee * len(members) * rng.uniform(0.5, 1),
            start + length + rng.exponential(4),
        )


def _large_purchases(world: World) -> None:
    """A car or a deposit, which is sometimes paid from savings or by a relative."""
    rng, buyers = world.rng, world.share_of(world.people, 0.004, 0.06)
    price, day = world.amounts(80, len(buyers), 1), world.by_day(world.any_day(len(buyers)))
    is_private = rng.random(len(buyers)) < 0.4
    seller = np.where(
        is_private, world.some(world.people, len(buyers)), world.some(world.shops, len(buyers))
    )
    world.add(buyers, seller, price, day)
    own = rng.random(len(buyers)) < 0.3
    gift = price[own] * rng.uniform(0.5, 1.2, own.sum())
    world.add(
        world.some(world.people, own.sum()),
        buyers[own],
        gift,
        day[own] - rng.exponential(4, own.sum()),
    )


def _trips(world: World) -> None:
    """A holiday's spending: more, dearer, and with strangers."""
    rng, travellers = world.rng, world.share_of(world.people, 0.02, 0.25)[:, None]
    shape = (len(travellers), world.count(3, 10))
    day = world.by_day(world.any_day(travellers.shape) + rng.uniform(0, 10, shape))
    world.add(travellers, world.some(world.shops, shape), world.amounts(1.6, shape), day, CARD)
