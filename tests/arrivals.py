"""Payments that arrive in files, and a monitor that watches them."""

import time

import pandas as pd

from gadmore_core.monitoring import Monitor, Request, take_in
from tests.gadmore_core.evidence.observed import crowd

START = pd.Timestamp("2025-03-01")


def table(*rows):
    """From rows of a sender, a receiver, an amount and a day."""
    frame = pd.DataFrame(rows, columns=["sender", "receiver", "amount", "time"])
    frame["time"] = (START + pd.to_timedelta(frame["time"], "D")).dt.round("s")
    return frame.sort_values("time", ignore_index=True)


def days(rows, first, last=None):
    return rows[(rows["time"] - START).dt.days.between(first, first if last is None else last)]


def mule(name, day, amount=900, senders=8):
    rows = [(f"n{n + 3 * day}", name, amount + 9 * n, day + n / 40) for n in range(senders)]
    return [*rows, (name, f"n{day + 300}", 0.975 * senders * amount, day + 0.9)]


def cycle(names, day, amount=9000):
    steps = enumerate(zip(names, [*names[1:], names[0]], strict=True))
    return [(one, other, amount * 0.99**n, day + n / 20) for n, (one, other) in steps]


ORDINARY = table(*crowd(count=6000, accounts=400, days=60))


class Watch:
    """A folder and its monitor."""

    def __init__(self, root):
        self.folder, self.monitor = root / "in", Monitor(root / "store")
        self.folder.mkdir()

    def put(self, name, *tables):
        rows = pd.concat(tables).sort_values("time", kind="stable") if tables[1:] else tables[0]
        (self.folder / name).parent.mkdir(exist_ok=True)
        rows.to_csv(self.folder / name, index=False)

    def run(self, labels=None, **changes):
        """The outcome, with the alerts that were delivered after it, by node."""
        outcome = take_in(self.monitor, Request(folder=self.folder, changes=changes, labels=labels))
        with self.monitor.delivery(None, time.time()) as alerts:
            outcome.alerts = alerts.set_index("node_id")
        return outcome

    def until(self, first, last, *rows, **changes):
        """Add one file with these days' ordinary payments and `rows`, and give the alerts."""
        self.put(f"{first}.csv", days(ORDINARY, first, last), *([table(*rows)] if rows else []))
        return self.run(**changes).alerts

    def events(self):
        return self.monitor.graph().events()
