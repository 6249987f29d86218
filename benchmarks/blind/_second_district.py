"""The members of a cooperative bank in a farming district, and their honest payments."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from benchmarks.blind._draws import HOUR, Array, around, popular, rounded, share, weighted
from benchmarks.blind._ledger import Ledger

START = "2025-09-01"  # A Monday.
NUM_DAYS = 140
FIRST_OF_MONTH = np.array([0, 30, 61, 91, 122])[:, None]
MONDAYS = np.arange(0, NUM_DAYS, 7)[:, None]
INSTITUTIONS = {"state": 2, "lender": 2, "remitter": 3, "platform": 2, "school": 9, "notary": 4}
ROLE_SHARES = {
    "wholesaler": 0.008,
    "firm": 0.04,
    "store": 0.07,
    "farm": 0.06,
    "agent": 0.008,
    "worker": 0.42,
    "rider": 0.05,
    "pensioner": 0.21,
    "student": 0.134,
}
PRIVATE_ROLES = ["worker", "rider", "pensioner", "student"]


class District:
    """The accounts, and one method for each part of the local economy."""

    def __init__(self, rng: Generator, num_accounts: int) -> None:
        self.rng, self.size = rng, num_accounts
        fixed = np.repeat(list(INSTITUTIONS), list(INSTITUTIONS.values()))
        drawn = weighted(rng, list(ROLE_SHARES), list(ROLE_SHARES.values()), self.size - len(fixed))
        self.role = np.r_[fixed, drawn]
        self.people = self.having(*PRIVATE_ROLES)
        self.town = popular(rng, np.arange(12), self.size, 0.6)
        self.means = around(rng, 1, 0.5, self.size)
        self.employer = popular(rng, self.having("firm"), self.size, 0.7)
        self.paid_weekly = rng.random(self.size) < 0.55
        opened = -rng.integers(1, 7000, self.size).astype(float)
        closed = np.full(self.size, np.inf)
        new = np.r_[share(rng, self.having("student"), 0.2), share(rng, self.people, 0.03)]
        new = np.r_[new, share(rng, self.having("store"), 0.08)]
        opened[new] = np.floor(rng.beta(1, 2.5, len(new)) * NUM_DAYS)
        gone = share(rng, np.setdiff1d(self.people, new), 0.025)
        closed[gone] = rng.integers(20, NUM_DAYS, len(gone))
        self.ledger = Ledger(opened, closed, NUM_DAYS)
        self.pay = self.ledger.pay

    def having(self, *roles: str) -> Array:
        """Return the accounts with any of these roles."""
        return np.flatnonzero(np.isin(self.role, roles))

    def daytime(self, day: ArrayLike) -> Array:
        """Give each day a time. The district has a morning peak and an evening peak."""
        days = np.floor(np.asarray(day))
        peak = self.rng.choice([10.5, 18.0], days.shape)
        spread = np.where(self.rng.random(days.shape) < 0.06, 6, 2)
        return days + self.rng.normal(peak, spread) % 24 * HOUR

    def office_hours(self, day: ArrayLike) -> Array:
        """Give each day a time in office hours, moving weekends back to Friday."""
        days = np.floor(np.asarray(day))
        return days - np.maximum(days % 7 - 4, 0) + self.rng.uniform(8, 16, days.shape) * HOUR

    def some_days(self, count: int) -> Array:
        """Draw days, with a weekly market, a December rush and a quiet January."""
        days = np.arange(NUM_DAYS)
        season = np.interp(days, [0, 85, 113, 116, 139], [1, 1.05, 1.9, 0.6, 0.9])
        return weighted(
            self.rng, days, season * np.array([1, 1, 1.5, 1, 1.2, 1.4, 0.4])[days % 7], count
        )

    def nearby(self, accounts: Array, options: Array) -> Array:
        """Pick an option for each account, usually from its own town."""
        chosen = popular(self.rng, options, len(accounts), 0.8)
        stays = self.rng.random(len(accounts)) < 0.85
        for town in np.unique(self.town[options]):
            here = stays & (self.town[accounts] == town)
            chosen[here] = popular(self.rng, options[self.town[options] == town], here.sum())
        return chosen

    def payroll(self, firm: Array, staff: Array, weekly_wage: Array, wobble: float) -> None:
        """Pay staff in their employer's run, weekly or monthly."""
        weekly = self.paid_weekly[firm]
        for chosen, days, weeks in ((weekly, MONDAYS + 4, 1), (~weekly, FIRST_OF_MONTH + 27, 4.33)):
            # A firm sends its whole payroll as one file, at an hour of its own.
            when = np.floor(self.office_hours(days)) + (8 + firm[chosen] * 0.37 % 8) * HOUR
            wage = around(self.rng, weekly_wage[chosen] * weeks, wobble, when.shape)
            wage *= np.where((days > 105) & (days < 112), 2.5, 1)  # The Christmas bonus.
            self.pay(firm[chosen], staff[chosen], wage, when, "PAYROLL")

    def live(self) -> None:
        """Record every innocent payment."""
        self._earnings()
        self._spending()
        self._supply_chain()
        self._families()
        self._savings_circles()
        self._credit()
        self._house_sales()

    def _earnings(self) -> None:
        rng, pay = self.rng, self.pay
        workers = self.having("worker")
        is_fixed = rng.random(len(workers)) < 0.4
        for staff, wobble in ((workers[is_fixed], 0), (workers[~is_fixed], 0.1)):
            self.payroll(self.employer[staff], staff, 340 * self.means[staff], wobble)
        staff = share(rng, np.r_[workers, self.having("student")], 0.07)
        self.payroll(
            rng.choice(self.having("firm"), len(staff)), staff, 90 * self.means[staff], 0.3
        )
        old = self.having("pensioner")
        pension = np.maximum(900 * self.means[old], 640)
        pay(self.having("state")[0], old, pension, FIRST_OF_MONTH + 2.25, "CREDIT")
        riders = np.repeat(self.having("rider"), 45)
        when = self.some_days(len(riders)) + rng.uniform(22, 26, len(riders)) * HOUR
        platform = rng.choice(self.having("platform"), len(riders))
        pay(platform, riders, around(rng, 60 * self.means[riders], 0.5), when, "INSTANT")

    def _spending(self) -> None:
        rng, pay = self.rng, self.pay
        buyer = np.repeat(self.people, rng.negative_binomial(2, 2 / 34, len(self.people)))
        store = self.nearby(buyer, self.having("store", "platform"))
        basket = around(rng, 17, 0.9, self.size)
        is_online = rng.random(self.size) < 0.15
        price = around(rng, basket[store] * self.means[buyer], 0.7).round(2)
        when = self.daytime(self.some_days(len(buyer)))
        sold = pay(buyer, store, price, when, np.where(is_online[store], "ECOM", "POS"))
        back = sold & (rng.random(len(buyer)) < np.where(is_online[store], 0.04, 0.004))
        returned = self.daytime(when[back] + rng.integers(1, 15, back.sum()))
        pay(store[back], buyer[back], price[back], returned, "REVERSAL")
        stores = self.having("store")
        turnover = np.bincount(store, price * sold, self.size)[stores] / len(MONDAYS)
        when = self.office_hours(MONDAYS + rng.integers(0, 5, len(stores)))
        supplier = self.nearby(stores, self.having("wholesaler"))
        pay(stores, supplier, around(rng, 0.7, 0.3, when.shape) * turnover, when, "CREDIT")
        # A small subscription bills many people the same amount on the same night.
        for seller in share(rng, stores, 0.02):
            readers = rng.choice(self.people, rng.integers(30, 250), replace=False)
            when = FIRST_OF_MONTH + rng.integers(28) + rng.uniform(1, 2, len(readers)) * HOUR
            pay(readers, seller, rng.choice([1.99, 4.99, 12.5]), when, "ECOM")
        who = np.repeat(np.r_[self.people, self.having("pensioner", "farm", "store")], 3)
        agent = self.nearby(who, self.having("agent"))
        is_deposit = rng.random(len(who)) < np.where(np.isin(who, self.people), 0.1, 0.8)
        amount = rounded(around(rng, np.where(is_deposit, 400, 120), 0.8), 10)
        when = self.daytime(self.some_days(len(who)))
        pay(
            np.where(is_deposit, agent, who), np.where(is_deposit, who, agent), amount, when, "CASH"
        )

    def _supply_chain(self) -> None:
        rng, pay = self.rng, self.pay
        traders = self.having("firm", "wholesaler")
        headcount = np.bincount(self.employer[self.having("worker")], minlength=self.size)
        seller = np.repeat(traders, 25)
        client = rng.choice(traders, (self.size, 6))[seller, rng.integers(0, 6, len(seller))]
        invoice = around(rng, 300 * (headcount[seller] + 2), 0.9)
        pay(client, seller, invoice, self.office_hours(self.some_days(len(seller))), "CREDIT")
        # A farm earns most of its year at harvest, and pays its pickers within days.
        for farm in self.having("farm"):
            days = rng.integers(5, 65) + rng.integers(0, 14, rng.integers(1, 5))
            crop = around(rng, 5000 * self.means[farm], 0.6, len(days))
            buyer, supplier = rng.choice(traders, 2)
            pay(buyer, farm, crop, self.office_hours(days), "CREDIT")
            pickers = rng.choice(self.people, rng.integers(0, 12))
            wages = rounded(around(rng, crop.sum() / 30, 0.3, len(pickers)), 10)
            when = self.daytime(days.max() + rng.integers(1, 4, len(pickers)))
            pay(farm, pickers, wages, when, "INSTANT")
            when = self.office_hours(days.max() + rng.integers(3, 50, 3))
            pay(farm, supplier, crop.sum() * rng.uniform(0.05, 0.25, 3), when, "CREDIT")
        tax = around(rng, 900 * (headcount[traders] + 1), 0.3, (2, len(traders)))
        when = self.office_hours(np.array([[49], [137]]) - rng.integers(0, 4, tax.shape))
        pay(traders, self.having("state")[1], tax, when, "CREDIT")

    def _families(self) -> None:
        rng, pay = self.rng, self.pay
        students = self.having("student")
        parent = self.nearby(students, rng.permutation(self.having("worker", "farm")))
        parent = np.where(
            np.bincount(parent)[parent] > 3, rng.choice(self.people, len(parent)), parent
        )
        when = self.daytime(FIRST_OF_MONTH + rng.integers(0, 5, (5, len(students))))
        pay(parent, students, rounded(250 * self.means[parent], 25), when, "INSTANT")
        when = self.daytime(np.array([[3], [126]]) + rng.integers(0, 10, (2, len(students))))
        school = self.nearby(students, self.having("school"))
        pay(parent, school, rounded(700 * self.means[school], 50), when, "CREDIT")
        # Money from relatives abroad is often shared out at once.
        who = share(rng, self.people, 0.09)
        days = FIRST_OF_MONTH + rng.integers(0, 28, (5, len(who)))
        sent = around(rng, 380 * self.means[who], 0.4, days.shape) * (rng.random(days.shape) < 0.7)
        when = self.daytime(days)
        arrived = pay(popular(rng, self.having("remitter"), len(who)), who, sent, when, "INTL")
        part = rounded(sent * rng.uniform(0.3, 0.95, len(who)), 10) * arrived
        part *= (rng.random(len(who)) < 0.5) & (sent > 0)
        pay(
            who,
            rng.choice(self.people, len(who)),
            part,
            when + rng.exponential(0.1, when.shape),
            "INSTANT",
        )
        who = share(rng, self.having("worker", "rider"), 0.12)
        when = self.daytime(FIRST_OF_MONTH + rng.integers(0, 8, (5, len(who))))
        sent = rounded(around(rng, 300 * self.means[who], 0.4, when.shape), 10)
        pay(who, popular(rng, self.having("remitter"), len(who)), sent, when, "INTL")
        order = self.people[np.argsort(self.town[self.people], kind="stable")]
        seat = np.repeat(np.arange(len(order)), rng.negative_binomial(1, 0.17, len(order)))
        friend = order[(seat + rng.choice([-7, -2, -1, 1, 2, 7], len(seat))) % len(order)]
        amount = rounded(around(rng, 25, 1.1, len(seat)), rng.choice([0.5, 5], len(seat)))
        pay(order[seat], friend, amount, self.daytime(self.some_days(len(seat))), "INSTANT")

    def _savings_circles(self) -> None:
        # Members pay a treasurer, who hands the whole pot to each of them in turn.
        rng = self.rng
        for _ in range(self.size // 300):
            members = rng.choice(
                self.ledger.open_throughout(self.people), rng.integers(6, 16), False
            )
            stake = rng.choice([20, 50, 100, 200])
            days = np.arange(rng.integers(7), NUM_DAYS, rng.choice([7, 14, 28]))
            when = self.daytime(days[:, None] + rng.integers(0, 2, (len(days), len(members))))
            self.pay(members, members[0], stake, when, "INSTANT")
            turn = np.resize(rng.permutation(members), len(days))
            self.pay(members[0], turn, stake * len(members), self.daytime(days + 2), "INSTANT")

    def _credit(self) -> None:
        rng, pay, lenders = self.rng, self.pay, self.having("lender")
        who = share(rng, self.having("worker", "rider", "farm", "store", "pensioner"), 0.3)
        lender = rng.choice(lenders, len(who))
        loan = rounded(around(rng, 3000 * self.means[who], 0.8), 100)
        granted = rng.integers(-600, NUM_DAYS, len(who))
        drawn = pay(lender, who, loan, self.office_hours(granted), "LOAN")
        when = self.daytime(granted + rng.integers(1, 15, len(who)))
        spent = loan * rng.uniform(0.5, 1, len(who)) * drawn
        pay(who, rng.choice(self.having("firm", "store"), len(who)), spent, when, "CREDIT")
        due = FIRST_OF_MONTH + rng.choice([4, 14], len(who)) + 0.2
        defaults = np.where(
            rng.random(len(who)) < 0.03, rng.integers(0, NUM_DAYS, len(who)), np.inf
        )
        is_owed = (due > granted + 20) & (due < defaults) & (drawn | (granted < 0))
        pay(who, lender, loan / 22 * is_owed, due, "DEBIT")

    def _house_sales(self) -> None:
        rng, count = self.rng, self.size // 250
        buyer, seller = rng.choice(self.ledger.open_throughout(self.people), (2, count), False)
        notary, days = rng.choice(self.having("notary"), count), self.some_days(count)
        price = rounded(around(rng, 90_000, 0.5, count), 500)
        self.pay(self.having("lender")[0], buyer, price * 0.8, self.office_hours(days - 3), "LOAN")
        self.pay(buyer, notary, price, self.office_hours(days), "CREDIT")
        self.pay(notary, seller, price * 0.985, self.office_hours(days + 3), "CREDIT")
