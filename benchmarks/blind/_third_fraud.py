"""The third bank's frauds. They add payments to accounts that keep their ordinary habits."""

import numpy as np
from numpy.random import Generator, default_rng

from benchmarks.blind._draws import HOUR, MINUTE, Array, around, rounded, weighted
from benchmarks.blind._ledger import Ledger
from benchmarks.blind._third_customers import Customers, branch_hours, waking

KINDS = {  # kind: (roles that it uses, how strongly it favours recently opened accounts)
    "money_mule": (("person",), 8),
    "purchase_scam": (("person", "trader"), 12),
    "structuring": (("person", "trader"), 0),
    "layering": (("person", "trader", "company"), 4),
    "account_takeover": (("person",), 0),
}


def choose_accounts(bank: Customers, seed: int, period: int) -> dict[str, Array]:
    """Choose each kind's accounts, replaying earlier periods so that none is used twice."""
    unused = np.ones(len(bank.role), dtype=bool)
    chosen = {}
    for earlier in range(period + 1):
        rng, start = default_rng([seed, 3, earlier]), (earlier - period) * bank.num_days
        active = (bank.opened <= start) & (bank.closed >= start + bank.num_days)
        for kind, (roles, recency) in KINDS.items():
            pool = np.flatnonzero(unused & active & np.isin(bank.role, roles))
            count = rng.integers(17, 24)
            if len(pool) < count:
                raise ValueError(f"period {period} has too few unused accounts; raise num_accounts")
            weight = 1.0 + recency * (start - bank.opened[pool] < 180)
            weight *= np.where(bank.role[pool] == "person", 1, 8 if kind == "layering" else 3)
            chosen[kind] = rng.choice(pool, count, replace=False, p=weight / weight.sum())
            unused[chosen[kind]] = False
    return chosen


class Frauds:
    """Writes one export's fraudulent payments to a ledger, with one method for each kind."""

    def __init__(self, bank: Customers, ledger: Ledger, rng: Generator) -> None:
        self.bank, self.pay, self.rng = bank, ledger.pay, rng
        self.public = ledger.open_throughout(bank.of("person", "outsider"))
        self.outside, self.cash = bank.of("outsider"), bank.of("cash")

    def spell(self, count: int | np.integer, shortest: float, longest: float) -> Array:
        """Draw sorted times in one stretch of days, leaving time to move the money on."""
        room = self.bank.num_days - 5
        length = min(self.rng.uniform(shortest, longest), room)
        days = self.rng.uniform(0, room - length) + self.rng.uniform(0, length, count)
        return np.sort(waking(self.rng, days))

    def money_mule(self, accounts: Array) -> None:
        """Receive scam victims' money and pass most of it on within hours, to shared handlers."""
        rng = self.rng
        for crew in np.array_split(accounts, rng.integers(4, 8)):
            handlers = rng.choice(self.outside, 3)
            for mule in crew:
                times = self.spell(rng.integers(2, 9), 2, 20)
                amounts = rounded(around(rng, around(rng, 1_700, 0.5), 0.6, len(times)), 10)
                self.pay(rng.choice(self.public, len(times)), mule, amounts, times, "transfer")
                wait, how = around(rng, 3 * HOUR, 0.8), rng.choice(["transfer", "international"])
                for time, amount in zip(times, amounts, strict=True):
                    parts = rng.dirichlet(np.full(rng.integers(1, 4), 4))
                    parts = rounded(parts * amount * rng.uniform(0.85, 0.98), 10)
                    when = time + around(rng, wait, 0.6, len(parts))
                    if rng.random() < 0.3 and len(parts) > 1:
                        self.pay(mule, rng.choice(self.cash), min(parts[0], 500), when[0], "cash")
                        parts, when = parts[1:], when[1:]
                    self.pay(mule, rng.choice(handlers, len(parts)), parts, when, how)

    def purchase_scam(self, accounts: Array) -> None:
        """Take many strangers' money for goods that do not exist, and empty the account often."""
        rng = self.rng
        for seller in accounts:
            times = self.spell(rng.integers(10, 40), 4, 25)
            prices = around(rng, around(rng, 200, 0.6), rng.uniform(0.1, 0.6), len(times))
            prices = rounded(prices, 5)
            self.pay(rng.choice(self.public, len(times)), seller, prices, times, "transfer")
            exits, how = (self.cash, "cash") if rng.random() < 0.3 else (self.outside, "transfer")
            exits = rng.choice(exits, rng.integers(1, 3))
            for batch in np.array_split(np.arange(len(times)), rng.integers(3, 9)):
                amount = rounded(prices[batch].sum() * rng.uniform(0.85, 1), 10)
                when = times[batch[-1]] + rng.uniform(0.5, 20) * HOUR
                self.pay(seller, rng.choice(exits), amount, when, how)

    def structuring(self, accounts: Array) -> None:
        """Deposit cash at several branches in sums under a limit, then send it away in bulk."""
        rng = self.rng
        for account in accounts:
            times = np.sort(branch_hours(rng, self.bank, self.spell(rng.integers(4, 13), 5, 45)))
            limit = weighted(rng, [10_000, 5_000, 3_000], [6, 3, 1], None)
            sums = limit * rng.uniform(rng.uniform(0.6, 0.92), 0.99, len(times))
            sums = np.floor(sums / 50) * 50
            branches = rng.choice(self.cash, rng.integers(2, 6))
            self.pay(rng.choice(branches, len(times)), account, sums, times, "cash")
            payee, how = rng.choice(self.outside), rng.choice(["transfer", "international"])
            for batch in np.array_split(np.arange(len(times)), rng.integers(1, 4)):
                amount = rounded(sums[batch].sum() * rng.uniform(0.7, 1), 100)
                when = waking(rng, times[batch[-1:]] + rng.uniform(1, 3))
                self.pay(account, payee, amount, when, how)

    def layering(self, accounts: Array) -> None:
        """Move large sums along a chain, less a cut at each step, and sometimes back again."""
        rng = self.rng
        for chain in np.array_split(accounts, rng.integers(4, 6)):
            source, sink = rng.choice(self.outside, 2)
            path = np.concatenate(
                [[source], chain, chain[:1] if rng.random() < 0.4 else [], [sink]]
            )
            path, usual = path.astype(int), around(rng, 11_000, 0.6)
            how = ["transfer"] * (len(path) - 2) + [rng.choice(["transfer", "international"])]
            for _ in range(rng.integers(2, 6)):
                days = np.cumsum(rng.integers(1, 3, len(how))) * rng.uniform(0.3, 1)
                days += rng.uniform(0, self.bank.num_days - days[-1] - 1)
                amounts = around(rng, usual, 0.4) * np.cumprod(rng.uniform(0.95, 1, len(how)))
                amounts = rounded(amounts, rng.choice([0.01, 10, 100]))
                self.pay(path[:-1], path[1:], amounts, np.sort(waking(rng, days)), how)

    def account_takeover(self, accounts: Array) -> None:
        """Drain a customer's account to new payees in one sitting, often after a test payment."""
        rng = self.rng
        for victim in accounts:
            count, start = rng.integers(3, 9), self.spell(1, 0, 1)[0]
            if rng.random() < 0.4:
                start = np.floor(start) + rng.uniform(0, 5) * HOUR
            times = start + np.cumsum(around(rng, around(rng, 15 * MINUTE, 0.8), 0.8, count))
            total = 1_500 + around(rng, 2.5 * self.bank.income[victim], 0.6)
            amounts = rounded(total * rng.dirichlet(np.full(count, 6)), rng.choice([1, 10, 50]))
            payees = rng.choice(rng.choice(self.outside, rng.integers(1, 5)), count)
            self.pay(victim, payees, amounts, times, "transfer")
            if rng.random() < 0.6:
                self.pay(victim, payees[0], rng.choice([1, 2, 5, 10]), start, "transfer")
