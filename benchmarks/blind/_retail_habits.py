"""What the retail bank's honest customers do, including much that resembles fraud."""

import numpy as np

from benchmarks.blind._draws import HOUR, Array, around, popular, rounded, share, weighted
from benchmarks.blind._retail_population import MONTH_STARTS, NUM_DAYS, Population

# Monthly payments have one row per month and one column per customer.
MONTHS = MONTH_STARTS[:, None]


def add_habits(bank: Population) -> None:
    """Record every innocent payment."""
    for habit in (
        _income,
        _rent_and_bills,
        _shopping,
        _marketplaces,
        _friends,
        _clubs,
        _savings,
        _cash,
        _trade,
        _holidays,
        _large_purchases,
        _other_banks,
    ):
        habit(bank)


def _repeat(bank: Population, accounts: Array, mean: float) -> Array:
    return np.repeat(accounts, bank.rng.poisson(mean * bank.activity[accounts]))


def _income(bank: Population) -> None:
    rng, pay, size = bank.rng, bank.ledger.pay, len(bank.type)
    employer = popular(rng, np.r_[bank.employers, bank.shops[:60]], size, 0.85)
    payday = rng.choice([14, 24, 24, 25, 27], size)[employer]
    employer[(bank.age >= 66) | (rng.random(size) < 0.06)] = bank.government[0]
    wage = bank.income * np.where(rng.random(size) < 0.4, around(rng, 1, 0.12, (4, size)), 1)
    wage[0, share(rng, bank.people, 0.08)] *= 1.8  # March brings the annual bonus.
    paid_at = bank.batch_run(MONTHS + payday)
    earners = share(rng, bank.people, 0.9)
    pay(employer[earners], earners, wage[:, earners], paid_at[:, earners], "transfer")

    first, second = bank.couples.T
    forwards = np.isin(first, earners) & (rng.random(len(first)) < 0.055)
    who = first[forwards]
    passed = rounded(
        wage[:, who] * rng.uniform(0.85, 1, len(who)), rng.choice([0.01, 10], len(who))
    )
    pay(who, second[forwards], passed, bank.later(paid_at[:, who], 0.4), "transfer")
    chips_in = ~forwards & (rng.random(len(first)) < 0.5)
    who = first[chips_in]
    part = rounded(bank.income[who] * rng.uniform(0.1, 0.4, len(who)), 50)
    pay(who, second[chips_in], part, bank.later(paid_at[:, who], 1.5), "transfer")
    pairs = rng.permuted(np.repeat(bank.couples, rng.poisson(5, len(first)), axis=0), axis=1)
    amount = rounded(around(rng, 45, 1, len(pairs)), 5)
    pay(pairs[:, 0], pairs[:, 1], amount, bank.anytime(len(pairs)), "transfer")

    # Employers earn their wage bill from clients, and pay tax on it.
    bill = np.bincount(employer[earners], bank.income[earners], size)
    firms = np.repeat(bank.employers, rng.integers(8, 50, len(bank.employers)))
    amount = around(rng, (bill[firms] + 2000) * 4.5 / np.bincount(firms)[firms], 0.7)
    clients = rng.choice(np.r_[bank.external[:150], bank.employers], len(firms))
    pay(clients, firms, amount, bank.batch_run(bank.anytime(len(firms))), "transfer")
    tax = bill[bank.employers] * around(rng, 0.28, 0.04, (4, len(bank.employers)))
    pay(bank.employers, bank.government, tax, bank.batch_run(MONTHS + 21), "transfer")


def _rent_and_bills(bank: Population) -> None:
    rng, pay = bank.rng, bank.ledger.pay
    heads = np.setdiff1d(bank.people, bank.couples[:, 0])
    tenants = share(rng, heads, 0.4)
    landlords = np.r_[bank.traders[:8], share(rng, bank.people, 0.035)]
    landlord = popular(rng, landlords, len(tenants), 0.8)
    rent = rounded(bank.income[tenants] * rng.uniform(0.22, 0.4, len(tenants)), 25)
    due = bank.batch_run(MONTHS + rng.choice([0, 0, 0, 1, 4, 14], len(tenants)))
    pay(tenants, landlord, rent, due, "standing_order")
    mortgage = np.bincount(landlord, rent, len(bank.type))[landlords] * 0.65
    lender = rng.choice(bank.external[:5], len(landlords))
    pay(landlords, lender, mortgage, bank.batch_run(MONTHS + 6), "direct_debit")
    for utility in bank.utilities:
        who = share(rng, heads, rng.uniform(0.15, 0.45))
        amount = around(rng, rng.uniform(18, 110), 0.35, len(who))
        metered = around(rng, 1, rng.choice([0, 0.15]), (4, len(who)))
        due = bank.batch_run(MONTHS + rng.integers(0, 28, len(who)))
        pay(who, utility, amount * metered, due, "direct_debit")


def _shopping(bank: Population) -> None:
    rng, pay, size = bank.rng, bank.ledger.pay, len(bank.type)
    who = _repeat(bank, bank.people, 30)
    favourites = popular(rng, bank.shops, (size, 7))
    for region in range(8):
        residents = np.flatnonzero(bank.region == region)
        local = bank.shops[bank.region[bank.shops] == region]
        if len(local):
            favourites[residents, 3:] = popular(rng, local, (len(residents), 4), 0.5)
    shop = favourites[who, rng.integers(0, 7, len(who))]
    shop = np.where(rng.random(len(who)) < 0.2, popular(rng, bank.shops, len(who), 0.7), shop)
    ticket = around(rng, 22, 0.7, size)
    amount = around(rng, ticket[shop] * (bank.income[who] / 2300) ** 0.5, 0.75).round(2)
    when = bank.anytime(len(who)) + bank.night_owl[who] * 7 * HOUR
    bought = pay(who, shop, amount, when, "card")
    return_rate = rng.choice([0.003, 0.02, 0.1], size, p=[0.5, 0.35, 0.15])
    back = bought & (rng.random(len(who)) < return_rate[shop] * around(rng, 1, 0.7, size)[who])
    refund = amount[back] * rng.choice([1, 1, 1, 0.5], back.sum())
    pay(shop[back], who[back], refund, bank.later(when[back], 5), "refund")
    takings = np.bincount(shop[bought], amount[bought], size)[bank.shops]
    weeks = np.arange(3, NUM_DAYS, 7)[:, None]
    stock = takings / len(weeks) * around(rng, 0.6, 0.3, (len(weeks), len(takings)))
    supplier = rng.choice(bank.employers, (3, len(takings)))[np.arange(len(weeks)) % 3]
    pay(bank.shops, supplier, stock, bank.batch_run(weeks), "transfer")


def _marketplaces(bank: Population) -> None:
    rng, pay = bank.rng, bank.ledger.pay
    who = _repeat(bank, bank.people, 3)
    amount = around(rng, 32, 0.9, len(who))
    pay(who, popular(rng, bank.marketplaces, len(who)), amount, bank.anytime(len(who)), "card")
    sellers = share(rng, np.r_[bank.people, bank.traders], 0.04)
    weeks = np.arange(4, NUM_DAYS, 7)[:, None]
    shape = (len(weeks), len(sellers))
    payout = around(rng, around(rng, 110, 1, len(sellers)), 0.6, shape) * (rng.random(shape) < 0.7)
    platform = popular(rng, bank.marketplaces, len(sellers))
    pay(platform, sellers, payout, bank.batch_run(weeks), "transfer")


def _friends(bank: Population) -> None:
    rng, pay = bank.rng, bank.ledger.pay
    neighbours = bank.people[np.argsort(bank.region[bank.people], kind="stable")]
    for _ in range(len(bank.people) // 7):
        nearby = rng.integers(len(neighbours)) + rng.choice(200, rng.integers(3, 9), replace=False)
        group = neighbours[nearby % len(neighbours)]
        for evening in np.floor(bank.anytime(rng.poisson(2.5))) + rng.uniform(0.78, 0.95):
            host, *guests = rng.permutation(group)[: rng.integers(2, len(group) + 1)]
            each = round(rng.lognormal(3.2, 0.6), 2)
            if pay(host, rng.choice(bank.shops), each * (len(guests) + 1), evening, "card")[0]:
                pay(guests, host, each, bank.later(np.full(len(guests), evening), 0.4), "transfer")
    # A whip-round for a gift or a trip gathers money from many people and spends it at once.
    for host in share(rng, bank.people, 0.006):
        givers = rng.choice(bank.people, rng.integers(6, 25), replace=False)
        amount = rounded(around(rng, rng.choice([15, 30, 200]), 0.3, len(givers)), 5)
        when = bank.later(np.repeat(bank.anytime(1), len(givers)), 2)
        total = amount[pay(givers, host, amount, when, "transfer")].sum()
        pay(host, rng.choice(bank.travel_firms), total, bank.later(when.max(), 1), "card")
    # A loan between friends goes out and comes back.
    lenders = share(rng, bank.people, 0.04)
    debtors, when = rng.choice(bank.people, len(lenders)), bank.anytime(len(lenders))
    amount = rounded(around(rng, 400, 1, len(lenders)), 50)
    lent = pay(lenders, debtors, amount, when, "transfer")
    pay(debtors, lenders, amount * lent, bank.later(when, 20), "transfer")


def _clubs(bank: Population) -> None:
    rng, pay = bank.rng, bank.ledger.pay
    for club in bank.clubs:
        members = rng.choice(bank.people, rng.integers(12, 120), replace=False)
        fee = rng.choice([5, 10, 15, 25, 40])
        due = bank.batch_run(MONTHS + rng.choice([0, 0, 2, 14], len(members)))
        pay(members, club, fee, due, "standing_order")
        costs = around(rng, fee * len(members) * 0.45, 0.4, 7)
        pay(club, rng.choice(rng.choice(bank.traders, 3), 7), costs, bank.anytime(7), "transfer")


def _savings(bank: Population) -> None:
    rng, pay, count = bank.rng, bank.ledger.pay, len(bank.savings)
    owner = rng.choice(bank.people, count, replace=False)
    bank.age[bank.savings], bank.region[bank.savings] = bank.age[owner], bank.region[owner]
    amount = rounded(bank.income[owner] * rng.uniform(0.03, 0.25, count), 25)
    due = bank.batch_run(MONTHS + rng.choice([0, 15, 26, 28], count))
    pay(owner, bank.savings, amount, due, "standing_order")
    dips = np.repeat(np.arange(count), rng.poisson(1.2, count))
    taken = rounded(around(rng, amount[dips], 1), 50)
    pay(bank.savings[dips], owner[dips], taken, bank.anytime(len(dips)), "transfer")


def _cash(bank: Population) -> None:
    rng, pay = bank.rng, bank.ledger.pay
    who = _repeat(bank, bank.people, 2.5)
    point = bank.home_cash_point[who]
    point = np.where(rng.random(len(who)) < 0.3, rng.choice(bank.cash_points, len(who)), point)
    pay(who, point, rounded(around(rng, 60, 0.9, len(who)), 10), bank.anytime(len(who)), "cash")
    who = _repeat(bank, bank.people, 0.2)
    amount = rounded(around(rng, 250, 1.2, len(who)), 10)
    pay(bank.home_cash_point[who], who, amount, bank.anytime(len(who)), "cash")
    # Cash businesses bank their takings weekly, on either side of the reporting limit.
    tills = share(rng, np.r_[bank.shops, bank.traders], 0.3)
    weeks = np.arange(3, NUM_DAYS, 7)[:, None] + rng.integers(0, 4, len(tills))
    takings = rounded(around(rng, around(rng, 2200, 0.9, len(tills)), 0.35, weeks.shape), 5)
    when = weeks + rng.uniform(9, 17, weeks.shape) * HOUR
    pay(bank.home_cash_point[tills], tills, takings, when, "cash")
    stock = takings * rng.uniform(0.5, 0.95, weeks.shape)
    pay(tills, rng.choice(bank.employers, len(tills)), stock, bank.later(when, 3), "transfer")


def _trade(bank: Population) -> None:
    rng, pay = bank.rng, bank.ledger.pay
    trader = _repeat(bank, bank.traders, 18)
    client = rng.choice(np.r_[bank.people, bank.external, bank.employers], len(trader))
    fee = around(rng, around(rng, 300, 0.9, len(bank.type))[trader], 0.8)
    fee = rounded(fee, rng.choice([0.01, 10], len(fee)))
    paid = pay(client, trader, fee, bank.anytime(len(trader)), "transfer")
    monthly = np.bincount(trader, fee * paid, len(bank.type))[bank.traders] / 4
    count = len(bank.traders)
    drawings = rounded(monthly * rng.uniform(0.4, 0.9, (4, count)), 50)
    when = bank.awake(MONTHS + rng.integers(20, 30, (4, count)))
    pay(bank.traders, rng.choice(bank.people, count), drawings, when, "transfer")


def _holidays(bank: Population) -> None:
    rng, pay = bank.rng, bank.ledger.pay
    who = share(rng, bank.people, 0.2)
    leaves = weighted(rng, [27, 64, 85, 106, 113], [3, 1, 2, 2, 2], len(who))
    leaves = leaves + rng.integers(-4, 5, len(who))
    booked = bank.awake(leaves - rng.integers(7, 60, len(who)))
    pay(
        who,
        popular(rng, bank.travel_firms, len(who)),
        around(rng, 800, 0.7, len(who)),
        booked,
        "card",
    )
    trip = np.repeat(np.arange(len(who)), rng.integers(3, 16, len(who)))
    resort = rng.integers(0, 5, len(who))[trip]
    abroad = bank.external[10 + resort * 12 + rng.integers(0, 12, len(trip))]
    time_zone = np.array([0, -1, -2, 6, -7])[resort] * HOUR
    when = bank.awake(leaves[trip] + rng.integers(0, 8, len(trip))) + time_zone
    pay(who[trip], abroad, around(rng, 40, 0.9, len(trip)), when, "card")


def _large_purchases(bank: Population) -> None:
    rng, pay = bank.rng, bank.ledger.pay
    who = share(rng, bank.people, 0.035)
    count = len(who)
    price, when = rounded(around(rng, 6500, 0.9, count), 50), bank.anytime(count)
    # Half are funded just before by a lender or a relative, so the money passes straight through.
    funder = rng.choice(np.r_[bank.external[:5], rng.choice(bank.people, 5)], count)
    funder = np.where(funder >= bank.people[0], rng.choice(bank.people, count), funder)
    funds = rounded(price * rng.uniform(0.6, 1.1, count), 500) * (rng.random(count) < 0.5)
    pay(funder, who, funds, when, "transfer")
    private_sale = rng.random(count) < 0.25
    seller = np.where(private_sale, rng.choice(bank.people, count), rng.choice(bank.dealers, count))
    pay(who, seller, price, bank.later(when, 2), "transfer")


def _other_banks(bank: Population) -> None:
    rng, pay, size = bank.rng, bank.ledger.pay, len(bank.type)
    contacts = rng.choice(bank.external[70:], (size, 2))
    who = _repeat(bank, bank.people, 1.2)
    pairs = rng.permuted(np.c_[who, contacts[who, rng.integers(0, 2, len(who))]], axis=1)
    amount = rounded(around(rng, 90, 1.2, len(who)), rng.choice([0.01, 5, 10], len(who)))
    pay(pairs[:, 0], pairs[:, 1], amount, bank.anytime(len(who)), "transfer")
    who = _repeat(bank, share(rng, bank.people, 0.05), 4)
    exchange = popular(rng, bank.exchanges, size)[who]
    amount = rounded(around(rng, 200, 1.1, len(who)), 10)
    pay(who, exchange, amount, bank.anytime(len(who)), "transfer")
    # Customers who switch banks bring their balance with them or take it away.
    who = np.intersect1d(bank.people, np.flatnonzero(bank.ledger.opened >= 0))
    when = bank.later(bank.ledger.opened[who], 1)
    pay(contacts[who, 0], who, around(rng, 700, 1.3, len(who)), when, "transfer")
    who = bank.leavers
    when = bank.awake(bank.ledger.closed[who] - 1)
    pay(who, contacts[who, 0], around(rng, 1500, 1.2, len(who)), when, "transfer")
