"""The third bank's innocent payments.

`fixed` draws standing habits, so its use must never depend on the period. `rng` draws the rest.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from benchmarks.blind._draws import HOUR, Array, around, popular, rounded, share, weighted
from benchmarks.blind._ledger import Ledger
from benchmarks.blind._third_customers import REGIONS, Customers, branch_hours, waking


class Habits:
    """Writes one export's innocent payments to a ledger."""

    def __init__(self, bank: Customers, ledger: Ledger, fixed: Generator, rng: Generator) -> None:
        self.bank, self.pay, self.fixed, self.rng = bank, ledger.pay, fixed, rng
        self.people = bank.of("person", "landlord")

    def events(self, payers: Array, per_month: float) -> tuple[Array, Array]:
        """Return positions in `payers` and times, at a rate that is each payer's own habit."""
        rate = per_month * self.fixed.gamma(2, 0.5, len(payers)) * self.bank.num_days / 30
        row = np.repeat(np.arange(len(payers)), self.rng.poisson(rate))
        days = np.arange(self.bank.num_days)
        busy = np.array([9, 9, 9, 10, 13, 13, 8])[(days + self.bank.start.day_of_week) % 7]
        return row, waking(self.rng, weighted(self.rng, days, busy, len(row)))

    def monthly(
        self, payer: Array, payee: Array, amount: Array, day: ArrayLike, how: str, vary: float = 0
    ) -> None:
        """Pay in the morning batch each month, on `day` (from zero) or the next working day."""
        start = self.bank.start
        for month in pd.period_range(
            start - pd.Timedelta(days=3), periods=self.bank.num_days // 28 + 3, freq="M"
        ):
            due = (month.start_time - start).days + np.asarray(day)
            due = due + np.array([0, 0, 0, 0, 0, 2, 1])[(due + start.day_of_week) % 7]
            time = due + self.rng.uniform(2, 7, len(payer)) * HOUR
            self.pay(payer, payee, around(self.rng, amount, vary), time, how)

    def standing(self) -> None:
        """Pay wages, pensions, housing, bills, savings and shares of a household's costs."""
        bank, fixed, people, income = self.bank, self.fixed, self.people, self.bank.income
        payday = fixed.choice([0, 14, 24, 25, 27, 27], len(income))
        source = popular(fixed, bank.of("company", "shop", "trader"), len(people), 0.8)
        pensioner = (bank.birth_year[people] < 1958) | (fixed.random(len(people)) < 0.08)
        source[pensioner] = popular(fixed, bank.of("state"), pensioner.sum(), 2.0)
        payday[people] = payday[source]
        paid = share(fixed, np.arange(len(people)), 0.88)
        staff = people[paid]
        self.monthly(source[paid], staff, income[staff], payday[staff], "bulk_credit", 0.04)
        local = people[np.argsort(bank.region[people] + fixed.random(len(people)))]
        is_head = np.append(True, fixed.random(len(local) - 1) < 0.62)
        heads, others = local[is_head], local[~is_head]
        head_of = heads[np.cumsum(is_head) - 1][~is_head]
        part = rounded(income[others] * fixed.uniform(0.1, 0.4, len(others)), 25)
        self.monthly(others, head_of, part, payday[others] + 1, "standing_order")
        row, time = self.events(others, 0.6)
        amount = rounded(around(self.rng, 50, 1, len(row)), 5)
        self.pay(head_of[row], others[row], amount, time, "transfer")
        owner = popular(fixed, bank.of("landlord"), len(heads), 0.7)
        lender = popular(fixed, bank.of("lender"), len(heads))
        housing = rounded(income[heads] * fixed.uniform(0.25, 0.5, len(heads)), 5)
        rents = fixed.random(len(heads)) < 0.35
        self.monthly(heads[rents], owner[rents], housing[rents], 0, "standing_order")
        self.monthly(heads[~rents], lender[~rents], housing[~rents], 1, "direct_debit")
        for payers, role, part_of_income, vary in (
            (heads, "biller", 0.06, 0.15),
            (share(fixed, heads, 0.7), "biller", 0.02, 0),
            (share(fixed, people, 0.6), "platform", 0.006, 0),
            (share(fixed, people, 0.45), "lender", 0.25, 0.4),
        ):
            payee = popular(fixed, fixed.permutation(bank.of(role)), len(payers))
            amount = around(fixed, income[payers] * part_of_income, 0.3)
            day = fixed.integers(0, 28, len(payers))
            self.monthly(payers, payee, amount, day, "direct_debit", vary)
        pots = bank.of("saver")
        savers = fixed.choice(people, len(pots), replace=False)
        amount = rounded(around(fixed, income[savers] * 0.1, 0.6), 25)
        self.monthly(savers, pots, amount, payday[savers] + 1, "standing_order")
        row, time = self.events(pots, 0.3)
        amount = rounded(around(self.rng, 350, 1.1, len(row)), 50)
        self.pay(pots[row], savers[row], amount, time, "transfer")

    def spending(self) -> None:
        """Shop, get refunds, draw cash, hire traders and settle up with friends."""
        bank, fixed, rng, people = self.bank, self.fixed, self.rng, self.people
        shops = np.append(bank.of("platform"), bank.of("shop"))
        favourites = popular(fixed, shops, (len(people), 6))
        for region in range(len(REGIONS)):
            here, nearby = bank.region[people] == region, shops[bank.region[shops] == region]
            if len(nearby):
                favourites[here, :3] = popular(fixed, nearby, (here.sum(), 3), 0.6)
        ticket = around(fixed, 24, 0.7, len(bank.role))
        row, time = self.events(people, 7.5)
        shop = favourites[row, popular(rng, np.arange(6), len(row))]
        shop = np.where(rng.random(len(row)) < 0.2, popular(rng, shops, len(row), 0.7), shop)
        amount = around(rng, ticket[shop] * (bank.income[people[row]] / 2_000) ** 0.4, 0.7)
        back = share(rng, np.flatnonzero(self.pay(people[row], shop, amount, time, "card")), 0.015)
        later = waking(rng, time[back] + rng.uniform(1, 12, len(back)))
        self.pay(shop[back], people[row[back]], amount[back], later, "card_refund")
        machine = fixed.choice(bank.of("cash"), (len(people), 2))
        row, time = self.events(people, 0.7)
        amount = np.minimum(rounded(around(rng, 60, 0.9, len(row)), 10), 500)
        self.pay(people[row], machine[row, rng.integers(0, 2, len(row))], amount, time, "cash")
        row, time = self.events(people, 0.06)
        amount = rounded(around(rng, 250, 1.3, len(row)), 10)
        self.pay(machine[row, 0], people[row], amount, branch_hours(rng, bank, time), "cash")
        # Friends are near neighbours on a ring, so that they tend to know each other.
        ring = fixed.permutation(bank.of("person", "landlord", "outsider"))
        steps = fixed.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5], (len(ring), 4))
        row, time = self.events(ring, 1.2)
        friend = ring[(row + steps[row, rng.integers(0, 4, len(row))]) % len(ring)]
        amount = rounded(around(rng, 30, 1.1, len(row)), rng.choice([0.01, 1, 5, 10], len(row)))
        self.pay(ring[row], friend, amount, time, "transfer")
        # Traders and private sellers are paid by strangers.
        for sellers, rate, price in (
            (bank.of("trader"), 6, 160),
            (share(fixed, people, 0.04), 1.5, 45),
        ):
            row, time = self.events(sellers, rate)
            amount = rounded(around(rng, around(fixed, price, 0.6, len(sellers))[row], 0.7), 1)
            self.pay(rng.choice(ring, len(row)), sellers[row], amount, time, "transfer")

    def business(self) -> None:
        """Settle invoices, bank takings, pay taxes and owners, and pay out marketplace sales."""
        bank, fixed, rng = self.bank, self.fixed, self.rng
        firms, small = bank.of("company", "shop", "trader"), bank.of("shop", "trader")
        sellers = share(fixed, np.append(small, self.people[::10]), 0.3)
        size = around(fixed, np.where(bank.role == "company", 3_500, 500), 0.7)
        for accounts, role, rate, inward, step, how in (
            (firms, "company", 2.5, False, 0.01, "transfer"),
            (firms, "outsider", 0.8, False, 50, "transfer"),
            (bank.of("company"), "outsider", 4, True, 0.01, "transfer"),
            (share(fixed, firms, 0.2), "outsider", 1, False, 0.01, "international"),
            (share(fixed, self.people, 0.06), "outsider", 0.7, False, 10, "international"),
            (np.append(firms, bank.of("landlord")), "state", 0.4, False, 0.01, "transfer"),
            (bank.of("trader", "landlord"), "person", 1, False, 50, "transfer"),
            (share(fixed, small, 0.5), "cash", 3, True, 5, "cash"),
            (sellers, "platform", 2, True, 0.01, "bulk_credit"),
        ):
            partners = fixed.choice(bank.of(role), (len(accounts), 5))
            row, time = self.events(accounts, rate)
            own, other = accounts[row], partners[row, popular(rng, np.arange(5), len(row), 1.5)]
            amount = rounded(around(rng, size[own], 0.7), step)
            payer, payee = (other, own) if inward else (own, other)
            self.pay(payer, payee, amount, branch_hours(rng, bank, time), how)

    def occasions(self) -> None:
        """Pay for cars and house deposits out of windfalls, and collect for trips and gifts."""
        bank, rng, people = self.bank, self.rng, self.people
        row, time = self.events(people, 0.02)
        amount = rounded(around(rng, 5_000, 1, len(row)), rng.choice([0.01, 100, 500], len(row)))
        source, target = rng.choice(bank.of("outsider", "company", "lender"), (2, len(row)))
        came = self.pay(source, people[row], amount, time, "transfer")
        on = share(rng, np.flatnonzero(came), 0.55)
        amount = rounded(amount[on] * rng.uniform(0.5, 1.1, len(on)), 50)
        later = waking(rng, time[on] + 1 + rng.exponential(5, len(on)))
        self.pay(people[row[on]], target[on], amount, later, "transfer")
        row, time = self.events(people, 0.004)
        for host, day in zip(people[row], time, strict=True):
            guests, each = rng.choice(people, rng.integers(4, 16)), rounded(around(rng, 40, 0.9), 5)
            when = waking(rng, day + rng.uniform(0, 7, len(guests)))
            total = each * self.pay(guests, host, each, when, "transfer").sum()
            self.pay(host, rng.choice(bank.of("shop")), total, day + rng.integers(7, 11), "card")
