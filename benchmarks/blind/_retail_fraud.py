"""Five frauds, laid over ordinary customers so that each keeps its everyday activity as cover.

Scam victims, exchanges and shops that were cheated are not labelled. An account that was taken
over is labelled, because the fraudster operated it and its own rows show the theft.
"""

import numpy as np

from benchmarks.blind._draws import HOUR, MINUTE, Array, around, rounded, weighted
from benchmarks.blind._retail_population import NUM_DAYS, Population, working_day

Whole = int | np.integer

REPORTING_LIMIT = 10_000


def add_fraud(bank: Population) -> dict[int, str]:
    """Record the fraudulent payments, and return the kind of each account that took part."""
    crimes = _Crimes(bank)
    for kind, case, quota in (
        ("money_mule", crimes.mule_network, 25),
        ("structuring", crimes.structuring, 16),
        ("laundering_cycle", crimes.cycle, 20),
        ("account_takeover", crimes.takeover, 18),
        ("refund_fraud", crimes.refund_fraud, 14),
    ):
        target = len(crimes.kinds) + quota * len(bank.type) / 9000
        while len(crimes.kinds) < target:
            crimes.kinds.update(dict.fromkeys(case().tolist(), kind))
    return crimes.kinds


class _Crimes:
    """Each public method records one case and returns the accounts to label."""

    def __init__(self, bank: Population) -> None:
        self.bank, self.rng, self.pay = bank, bank.rng, bank.ledger.pay
        self.kinds: dict[int, str] = {}
        self.settled = bank.ledger.open_throughout(bank.people)

    def _recruit(self, pool: Array, count: Whole, day: Whole, *, new_odds: float = 1) -> Array:
        ledger = self.bank.ledger
        pool = np.setdiff1d(pool, list(self.kinds))
        pool = pool[(ledger.opened[pool] < day) & (ledger.closed[pool] >= NUM_DAYS)]
        odds = np.where(ledger.opened[pool] > day - 120, new_odds, 1.0)
        return self.rng.choice(pool, count, replace=False, p=odds / odds.sum())

    def _cash_out(self, account: int, total: float, time: float) -> None:
        bank, rng = self.bank, self.rng
        route = rng.integers(3)
        parts = int(np.clip(total // 900, 1, 5)) if route == 0 else rng.integers(1, 3)
        exits = rng.choice((bank.cash_points, bank.exchanges, bank.external[70:])[route], parts)
        amount = rounded(total * rng.dirichlet(np.full(parts, 12)), 10)
        when = bank.later(np.full(parts, time), rng.uniform(1, 8) * HOUR)
        self.pay(account, exits, amount, when, "cash" if route == 0 else "transfer")

    def mule_network(self) -> Array:
        """Mules receive from scam victims and pass most of it to a collector, or cash it out."""
        bank, rng = self.bank, self.rng
        start = rng.integers(5, 80)
        crew = self._recruit(bank.people, rng.integers(3, 7), start, new_odds=8)
        has_collector, ticket = rng.random() < 0.6, rng.choice([250, 700, 1800])
        for mule in crew[1:] if has_collector else crew:
            count = rng.integers(4, 16)
            when = bank.awake(
                start + rng.integers(12) + rng.integers(0, rng.integers(2, 22), count)
            )
            amount = rounded(around(rng, ticket, 0.6, count), rng.choice([1, 10, 50]))
            victims = rng.choice(np.r_[self.settled, np.tile(bank.external[70:], 8)], count)
            amount *= self.pay(victims, mule, amount, when, "transfer")
            passed_on = rng.uniform(0.85, 0.97)
            for day in np.unique(np.floor(when)):
                today = np.floor(when) == day
                total, time = amount[today].sum() * passed_on, when[today].max()
                if has_collector:
                    time = float(bank.later(time, 3 * HOUR))
                    self.pay(mule, crew[0], rounded(total, 5), time, "transfer")
                self._cash_out(crew[0] if has_collector else mule, total * 0.98, time)
        return crew

    def structuring(self) -> Array:
        """Cash is paid in below the reporting limit, at several branches, and then sent away."""
        bank, rng = self.bank, self.rng
        start = rng.integers(0, 65)
        crew = self._recruit(
            np.r_[bank.people, np.tile(bank.traders, 5)], rng.integers(1, 4), start
        )
        destination = rng.choice(np.r_[bank.external[70:90], bank.exchanges, bank.dealers])
        floor = rng.choice([0.45, 0.8, 0.9, 0.95])
        for account in crew:
            count = rng.integers(4, 13)
            days = working_day(start + np.sort(rng.integers(0, rng.integers(5, 45), count)))
            when = days + rng.uniform(9, 17, count) * HOUR
            amount = rounded(
                REPORTING_LIMIT * rng.uniform(floor, 0.99, count), rng.choice([10, 100])
            )
            branches = rng.choice(rng.choice(bank.cash_points, rng.integers(1, 6)), count)
            self.pay(branches, account, amount, when, "cash")
            for batch in np.array_split(np.arange(count), rng.integers(1, 4)):
                total = rounded(amount[batch].sum() * rng.uniform(0.9, 1), 100)
                self.pay(
                    account, destination, total, bank.later(when[batch].max(), 1.5), "transfer"
                )
        return crew

    def cycle(self) -> Array:
        """Money goes round a ring of people and small firms, losing a fee at each step."""
        bank, rng = self.bank, self.rng
        start, size = rng.integers(0, 50), rng.integers(3, 7)
        pool = np.r_[bank.traders, rng.choice(bank.people, 300)]
        ring = self._recruit(pool, size, start, new_odds=3)
        scale, pace, step = around(rng, 9000, 0.7), rng.uniform(0.15, 1.8), rng.choice([0.01, 50])
        source = rng.choice(bank.external[70:])
        for time in bank.awake(start + rng.integers(0, 50, rng.integers(2, 6))):
            amount = float(around(rng, scale, 0.3))
            self.pay(source, ring[0], rounded(amount, step), time, "transfer")
            for payer, payee in zip(ring, np.roll(ring, -1), strict=True):
                amount *= rng.uniform(0.96, 0.998)
                parts = rounded(amount * rng.dirichlet(np.full(rng.choice([1, 1, 2]), 6)), step)
                times = bank.later(np.full(len(parts), time), pace)
                self.pay(payer, payee, parts, times, "transfer")
                time = times.max()
            self.pay(ring[0], rng.choice(bank.dealers), amount, bank.later(time, 4), "transfer")
        return ring

    def takeover(self) -> Array:
        """Established accounts are drained within hours, into a drop account or another bank."""
        bank, rng = self.bank, self.rng
        start = rng.integers(25, 105)
        victims = self._recruit(self.settled, rng.integers(1, 4), start)
        drop = self._recruit(
            np.setdiff1d(bank.people, victims), rng.integers(2), start, new_odds=15
        )
        for victim in victims:
            count = rng.integers(3, 9)
            hour = weighted(rng, [1, 3, 11, 15, 22], [3, 2, 2, 2, 2], None) + rng.random()
            gaps = rng.exponential(rng.uniform(3, 40), count) * MINUTE
            when = start + rng.integers(10) + hour * HOUR + gaps.cumsum()
            loot = bank.income[victim] * rng.uniform(1.5, 6)
            amount = rounded(loot * rng.dirichlet(np.full(count, 8)), rng.choice([1, 10, 50]))
            if rng.random() < 0.5:
                amount[0] = rng.choice([1, 2, 5])  # A small payment tests the new payee first.
            payees = drop if len(drop) else rng.choice(bank.external[70:], rng.integers(1, 4))
            self.pay(victim, rng.choice(payees, count), amount, when, "transfer")
            if len(drop):
                self._cash_out(drop[0], amount.sum() * 0.97, when[-1])
        return np.r_[victims, drop]

    def refund_fraud(self) -> Array:
        """An insider at a shop issues refunds to accomplices who bought little or nothing."""
        bank, rng = self.bank, self.rng
        start = rng.integers(0, 60)
        crew = self._recruit(bank.people, rng.integers(1, 5), start)
        shops = rng.choice(bank.ledger.open_throughout(bank.shops[:120]), rng.integers(1, 3))
        ticket = rng.uniform(90, 450)
        for account in crew:
            count = rng.integers(5, 17)
            days = start + rng.integers(3, rng.integers(20, 58), count)
            when = days + rng.uniform(9, 20, count) * HOUR
            shop, amount = rng.choice(shops, count), around(rng, ticket, 0.4, count)
            token = around(rng, 15, 0.6, count) * (rng.random(count) < 0.3)
            self.pay(account, shop, token, bank.awake(days - 2), "card")
            self.pay(shop, account, amount, when, "refund")
            cut = rounded(amount / 2, 10) * (rng.random(count) < 0.5)
            self.pay(account, bank.home_cash_point[account], cut, bank.later(when, 1), "cash")
        return crew
