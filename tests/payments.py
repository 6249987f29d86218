"""One set of made-up payments, and the many ways in which systems would write it."""

import numpy as np
import pandas as pd

from gadmore_core.reading import read_graph

COLUMNS = ["sender", "receiver", "amount", "time"]
START = pd.Timestamp("2025-03-14")


def payments(seed=0, count=300, accounts=50):
    """Payments at random, and a mule that collects six and passes them on."""
    rng = np.random.default_rng(seed)
    sender = rng.integers(accounts, size=count)
    receiver = (sender + rng.integers(1, accounts, size=count)) % accounts
    seconds = rng.choice(30 * 86400, count, replace=False)
    amounts = rng.lognormal(4, 0.8, count).round(2)
    rows = [
        *zip(
            map("A{:03}".format, sender),
            map("A{:03}".format, receiver),
            amounts,
            seconds,
            strict=True,
        ),
        *((f"A00{n}", "MULE", 900.5 + 37 * n, 900_001 + 3600 * n) for n in range(6)),
        ("MULE", "A049", 5800.25, 940_001),
    ]
    table = pd.DataFrame(rows, columns=COLUMNS).sort_values("time", ignore_index=True)
    return table.assign(time=START + pd.to_timedelta(table["time"], "s"))


def more(table, *rows):
    """The table with further rows, whose times are given in days."""
    added = pd.DataFrame(rows, columns=table.columns[: len(rows[0])])
    added["time"] = START + pd.to_timedelta(added["time"], "D")
    return pd.concat([table, added], ignore_index=True)


def statement(table, sides="both", lag=0):
    """The columns account, counterparty, amount, time and `inward`, which is true for a credit."""
    debits = table.rename(columns={"sender": "account", "receiver": "counterparty"})
    credits = table.rename(columns={"sender": "counterparty", "receiver": "account"})
    credits = credits.assign(inward=True, time=credits["time"] + pd.Timedelta(days=lag))
    debits = debits.assign(inward=False)
    if sides == "one":
        debits, credits = debits[::2], credits[1::2]
    return pd.concat([debits, credits]).sort_values("time", kind="stable", ignore_index=True)


def with_words(rows, name="dc", out="D", into="C"):
    return rows.assign(**{name: np.where(rows["inward"], into, out)}).drop(columns="inward")


def with_signs(rows):
    return rows.assign(amount=rows["amount"] * np.where(rows["inward"], 1, -1)).drop(
        columns="inward"
    )


def with_two_columns(rows, out="debit", into="credit", empty=np.nan, sign=1):
    amount, inward = rows["amount"], rows["inward"]
    both = {out: (sign * amount).where(~inward, empty), into: amount.where(inward, empty)}
    return rows.assign(**both).drop(columns=["amount", "inward"])


def as_paid(table):
    """Rows that can be compared with `paid_in`."""
    return sorted(
        table[COLUMNS].astype({"time": "datetime64[s]"}).itertuples(index=False, name=None)
    )


def paid_in(given, **options):
    """Who paid whom, how much and when, as the reader understood it."""
    events = read_graph(given, **options).events()
    events = events[events["completed"]].rename(columns={"source": "sender", "target": "receiver"})
    events["time"] = events["time"].dt.tz_localize(None)
    return as_paid(events.fillna({"sender": "", "receiver": ""}))
