"""A made-up export of payments with planted fraud, of any size. No person in it is real.

python -m benchmarks.exports examples --accounts 400
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array

_DAY = 86400
_DAYS = 120
_START = np.datetime64("2025-03-01T00:00:00")
_ACCOUNTS_PER_SCHEME = 2500


class Export(NamedTuple):
    payments: pd.DataFrame
    accounts: pd.DataFrame
    truth: pd.DataFrame  # the planted accounts, and their kind


class _Ledger:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.batches: list[pd.DataFrame] = []

    def pay(self, sender: Any, receiver: Any, amount: Any, day: Any, channel: str) -> None:
        columns = np.broadcast_arrays(*map(np.atleast_1d, (sender, receiver, amount, day)))
        batch = pd.DataFrame(
            dict(zip(("sender", "receiver", "amount", "day"), columns, strict=True))
        )
        self.batches.append(batch.assign(channel=channel))

    def pay_any_time(self, sender: Array, receiver: Array, usual: float, channel: str) -> None:
        amount = usual * self.rng.lognormal(0, 1, len(sender))
        self.pay(sender, receiver, amount, self.rng.uniform(0, _DAYS, len(sender)), channel)


def payments_export(num_accounts: int, seed: int = 0) -> Export:
    rng = np.random.default_rng(seed)
    shops, people = np.split(np.arange(num_accounts), [max(4, num_accounts // 30)])
    ledger = _Ledger(rng)
    _everyday_life(ledger, people, shops)
    sizes = {"ring": 7, "mule": 1, "splitter": 1, "cycle": 4}
    kinds = [*sizes] * max(1, num_accounts // _ACCOUNTS_PER_SCHEME)
    gangs = np.split(rng.permutation(people), np.cumsum([sizes[kind] for kind in kinds]))
    for kind, members in zip(kinds, gangs, strict=False):
        _plant(ledger, kind, members, gangs[-1])

    numbers = rng.choice(50 * num_accounts, num_accounts, replace=False)
    ids = pd.Series(numbers).astype(str).str.zfill(len(str(numbers.max())) + 1)
    payments = pd.concat(ledger.batches).query("sender != receiver").sort_values("day")
    payments = payments.assign(
        sender=ids.array.take(payments["sender"]),
        receiver=ids.array.take(payments["receiver"]),
        amount=payments["amount"].round(2),
        day=_START + (payments["day"].to_numpy() * _DAY).astype("timedelta64[s]"),
    )
    accounts = pd.DataFrame(
        {
            "account": ids,
            "type": np.where(np.arange(num_accounts) < len(shops), "shop", "personal"),
            "country": rng.choice(["ZA", "NA", "BW", ""], num_accounts, p=[0.6, 0.25, 0.1, 0.05]),
            "opened": _START.astype("datetime64[D]") - rng.integers(30, 3000, num_accounts),
            "verified": np.where(rng.random(num_accounts) < 0.85, "yes", "no"),
        }
    )
    planted = np.concatenate(gangs[:-1])
    truth = {"account": ids.array[planted], "kind": np.repeat(kinds, list(map(len, gangs[:-1])))}
    return Export(
        payments.rename(columns={"day": "time"}).reset_index(drop=True),
        accounts.sort_values("account", ignore_index=True),
        pd.DataFrame(truth),
    )


def _everyday_life(ledger: _Ledger, people: Array, shops: Array) -> None:
    rng = ledger.rng

    def some(accounts: Array, count: int, unevenness: float) -> Array:
        chances = rng.lognormal(0, unevenness, len(accounts))
        return rng.choice(accounts, count, p=chances / chances.sum())

    count = 3 * len(people)
    ledger.pay_any_time(some(people, count, 0.7), some(shops, count, 1.2), 30, "card")
    friends = rng.choice(people, (2, len(people)))
    payer, payee = friends[:, rng.integers(len(people), size=count * 2 // 3)]
    ledger.pay_any_time(payer, payee, 60, "transfer")
    staff = rng.choice(people, len(people) // 6, replace=False)
    employers, salaries = rng.choice(shops[::4], len(staff)), rng.lognormal(7.5, 0.3, len(staff))
    for payday in (24, 55, 85, 116):
        ledger.pay(
            employers, staff, salaries * rng.uniform(1, 1.05, len(staff)), payday, "transfer"
        )


def _plant(ledger: _Ledger, kind: str, members: Array, others: Array) -> None:
    rng, start = ledger.rng, ledger.rng.uniform(5, _DAYS - 30)
    if kind == "ring":
        first, second = members[np.stack(np.triu_indices(len(members), 1))]
        kept, swapped = rng.random((2, len(first))) < [[0.92], [0.5]]
        ends = np.where(swapped, [second, first], [first, second])[:, kept]
        ledger.pay_any_time(ends[0], ends[1], 90, "transfer")
    elif kind == "mule":
        amounts = rng.uniform(150, 600, rng.integers(12, 20))
        days = start + rng.uniform(0, 2, len(amounts))
        ledger.pay(
            rng.choice(others, len(amounts), replace=False), members, amounts, days, "transfer"
        )
        ledger.pay(members, rng.choice(others), 0.93 * amounts.sum(), start + 2.3, "transfer")
    elif kind == "splitter":
        amounts = rng.uniform(4600, 4999, 9)
        ledger.pay(
            members, rng.choice(others, 9), amounts, start + rng.uniform(0, 25, 9), "transfer"
        )
    else:
        amounts = rng.uniform(800, 8000) * rng.uniform(0.95, 0.99, len(members)).cumprod()
        days = start + rng.uniform(0.1, 1.5, len(members)).cumsum()
        ledger.pay(members, np.roll(members, -1), amounts, days, "transfer")


def write_export(folder: Path, num_accounts: int, seed: int) -> int:
    """Writes payments.csv, accounts.csv and truth.csv, and returns the number of payments."""
    export = payments_export(num_accounts, seed)
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in export._asdict().items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return len(export.payments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--accounts", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    write_export(arguments.folder, arguments.accounts, arguments.seed)


if __name__ == "__main__":
    main()
