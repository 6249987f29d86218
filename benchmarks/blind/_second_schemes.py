"""The second bank's frauds."""

import numpy as np

from benchmarks.blind._draws import HOUR, MINUTE, Array, around, rounded
from benchmarks.blind._second_district import FIRST_OF_MONTH, NUM_DAYS, District


def run_schemes(district: District) -> dict[int, str]:
    """Record the fraudulent payments, and return the kind of each account that took part."""
    kinds: dict[int, str] = {}
    for scheme, quota in (
        (_ghost_payroll, 22),
        (_bust_out, 20),
        (_scatter_gather, 22),
        (_benefit_diversion, 12),
        (_card_testing, 7),
        (_ponzi, 6),
    ):
        goal = len(kinds) + quota * district.size / 9000
        while len(kinds) < goal:
            free = district.ledger.open_throughout(np.arange(district.size))
            free = district.rng.permutation(np.setdiff1d(free, list(kinds)))
            kinds.update(dict.fromkeys(scheme(district, free).tolist(), scheme.__name__[1:]))
    return kinds


def _among(district: District, free: Array, count: int | np.integer, *roles: str) -> Array:
    pool = district.having(*roles) if roles else district.people
    return free[np.isin(free, pool)][:count]


def _ghost_payroll(district: District, free: Array) -> Array:
    # A clerk puts acquaintances on the payroll, and they hand most of each wage back.
    rng = district.rng
    clerk = _among(district, free, 1, "worker")
    ghosts = _among(district, free, rng.integers(2, 7), "student", "rider", "pensioner")
    firm = district.employer[clerk[0]]
    is_weekly = district.paid_weekly[firm]
    paydays = np.arange(4, NUM_DAYS, 7) if is_weekly else FIRST_OF_MONTH[:4, 0] + 27
    for ghost in ghosts:
        days = np.floor(district.office_hours(paydays[paydays >= rng.integers(0, 55)]))
        wage = float(around(rng, 380 if is_weekly else 1650, 0.25))
        district.pay(firm, ghost, wage, days + (8 + firm * 0.37 % 8) * HOUR, "PAYROLL")
        back = rounded(wage * rng.uniform(0.6, 0.9), 10)
        when = district.daytime(days + rng.integers(1, 4, len(days)))
        district.pay(ghost, clerk, back, when, "INSTANT")
    return np.r_[clerk, ghosts]


def _bust_out(district: District, free: Array) -> Array:
    # Borrowers repay a small loan to earn trust, then draw all they can through a friendly store.
    rng, pay, lenders = district.rng, district.pay, district.having("lender")
    crew = _among(district, free, rng.integers(2, 6), "worker", "rider")
    store, end = _among(district, free, 1, "store"), rng.integers(70, 115)
    for member in crew:
        small, day = rng.choice([300, 500, 800]), end - rng.integers(50, 68)
        pay(lenders[0], member, small, district.office_hours(day), "LOAN")
        pay(member, lenders[0], small * 0.345, day + np.array([14.2, 28.2, 42.2]), "DEBIT")
        loans = rounded(around(rng, 4500, 0.4, rng.integers(2, 5)), 100)
        days = end + rng.integers(0, 8, len(loans))
        pay(np.resize(lenders, len(loans)), member, loans, district.office_hours(days), "LOAN")
        sprees = rounded(loans.sum() * 0.95 * rng.dirichlet(np.full(rng.integers(4, 11), 5)), 10)
        when = district.daytime(days.max() + rng.integers(1, 6, len(sprees)))
        pay(member, store, sprees, when, "POS")
        agents = rng.choice(district.having("agent"), len(sprees))
        pay(store, agents, rounded(sprees * 0.88, 50), district.daytime(when + 2), "CASH")
    return np.r_[store, crew]


def _scatter_gather(district: District, free: Array) -> Array:
    # A front firm splits foreign money among relays, who reunite it in another account.
    rng, pay = district.rng, district.pay
    source, sink = _among(district, free, 2, "firm", "farm")
    relays = _among(district, free, rng.integers(4, 9))
    inbound, outbound = rng.choice(district.having("remitter"), 2)
    patience = rng.integers(2, 7)
    for day in rng.integers(3, NUM_DAYS - 20, rng.integers(2, 5)):
        parts = rounded(around(rng, rng.uniform(900, 3500), 0.3, len(relays)), rng.choice([1, 50]))
        pay(inbound, source, parts.sum() * 1.03, district.office_hours(day), "INTL")
        days = day + rng.integers(1, patience, len(relays))
        pay(source, relays, parts, district.daytime(days), "CREDIT")
        days += rng.integers(1, patience, len(relays))
        parts *= rng.uniform(0.92, 0.98, len(relays))
        pay(relays, sink, rounded(parts, 5), district.daytime(days), "INSTANT")
        pay(sink, outbound, parts.sum() * 0.98, district.office_hours(days.max() + 3), "INTL")
    return np.r_[source, sink, relays]


def _benefit_diversion(district: District, free: Array) -> Array:
    # One account collects the pensions of several other people.
    rng = district.rng
    thief, count = _among(district, free, 1), rng.integers(3, 8)
    pensions = np.maximum(around(rng, 900, 0.5, count), 640)
    pensions = pensions * (np.arange(5)[:, None] >= rng.integers(0, 4, count))
    district.pay(district.having("state")[0], thief, pensions, FIRST_OF_MONTH + 2.25, "CREDIT")
    taken = rounded(pensions * rng.uniform(0.7, 1), 10) * (pensions > 0)
    when = district.daytime(FIRST_OF_MONTH + rng.integers(3, 12, taken.shape))
    agents = rng.choice(rng.choice(district.having("agent"), 3), taken.shape)
    district.pay(thief, agents, taken, when, "CASH")
    return thief


def _card_testing(district: District, free: Array) -> Array:
    # A merchant tries stolen cards with tiny charges, and then charges some of them in earnest.
    rng, pay = district.rng, district.pay
    store = _among(district, free, 1, "store")
    for start in rng.uniform(5, NUM_DAYS - 16, rng.integers(1, 4)):
        cards = rng.choice(district.people, rng.integers(25, 130), replace=False)
        when = start + rng.exponential(rng.uniform(0.2, 4) * MINUTE, len(cards)).cumsum()
        works = pay(cards, store, rng.uniform(0.2, 2.5, len(cards)), when, "ECOM")
        charge = around(rng, 180, 0.5, len(cards)) * (works & (rng.random(len(cards)) < 0.35))
        when += rng.uniform(0.5, 4)
        total = charge[pay(cards, store, charge, when, "ECOM")].sum()
        remitter = rng.choice(district.having("remitter"))
        pay(store, remitter, total * 0.9, district.daytime(when.max() + 1), "INTL")
        disputed = charge * (rng.random(len(cards)) < 0.4)
        days = when + rng.integers(5, 30, len(cards))
        pay(store, cards, disputed, district.office_hours(days), "REVERSAL")
    return store


def _ponzi(district: District, free: Array) -> Array:
    # A growing crowd invests round sums, and the returns are paid from their own money.
    rng, pay = district.rng, district.pay
    promoter = _among(district, free, 1, "worker", "firm", "farm")
    investors = rng.choice(district.people, rng.integers(15, 60), replace=False)
    collapse = rng.integers(95, 150)
    joined = np.floor(collapse * rng.beta(2, 1.3, len(investors)))
    stake = rounded(around(rng, 1500, 0.7, len(investors)), 250)
    stake *= pay(investors, promoter, stake, district.daytime(joined), "CREDIT")
    days = joined + np.arange(1, 9)[:, None] * rng.choice([14, 30])
    returns = stake * rng.choice([0.05, 0.08, 0.1]) * (days < collapse)
    pay(promoter, investors, returns, district.daytime(days), "INSTANT")
    skim = rounded(stake * 0.8, 100) * ((stake > 0) & (rng.random(len(stake)) < 0.4))
    pay(
        promoter,
        rng.choice(district.having("remitter")),
        skim,
        district.daytime(joined + 3),
        "INTL",
    )
    return promoter
