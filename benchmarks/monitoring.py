"""Replay the last 60 days of a generated bank through a monitor, one file a day.

python -m benchmarks.monitoring [BANK ...] [--seed N] [--budget PERCENT] [--verdicts] [--cold]
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from benchmarks.blind.__main__ import BANKS
from benchmarks.measure import best_seconds
from benchmarks.tables import print_header, print_row
from data_contracts.storage.cases import Decision
from gadmore_core import Detector, read_graph
from gadmore_core.monitoring import Monitor, MonitorSettings, Request, take_in

_DAYS, _GRACE = 60, 2
_TIMED_EVERY = 10  # days
_COLUMNS = (
    "Accounts in time, %",
    "Schemes in time, %",
    "Alerts a day",
    "On frauds, %",
    "Repeats",
    "Repeats without new rows",
    "Clean day: mean, %",
    "Worst, %",
    "Days with a warning",
    "Cost: first half",
    "Second half",
)


class Replay:
    """A bank's days before `first` come in one run, and each later day in a run of its own."""

    def __init__(self, name: str, arguments: argparse.Namespace, *, with_fraud: bool) -> None:
        bank = BANKS[name](arguments.seed, with_fraud=with_fraud)
        self._bank, self._arguments = bank, arguments
        self.frauds = set(bank.truth["node_id"])
        self.num_accounts = len(bank.accounts)
        events = read_graph(bank.payments, keep_reversals=True, keep_repeats=True).events()
        assert events["row"].tolist() == list(range(len(bank.payments)))
        day = (events["time"] - events["time"].min().normalize()).dt.days
        self.events = events[["source", "target", "amount", "time"]].assign(day=day)
        self.first = 0 if arguments.cold else int(day.max()) + 1 - _DAYS
        self.days = range(self.first, self.first + _DAYS)
        self.costs: dict[int, float] = {}
        self.warned = 0
        with tempfile.TemporaryDirectory() as scratch:
            self.alerts = pd.concat(self._runs(Path(scratch)), ignore_index=True)

    def _runs(self, scratch: Path) -> Iterator[pd.DataFrame]:
        folder, nodes, monitor = scratch / "in", scratch / "accounts.csv", Monitor(scratch / "name")
        folder.mkdir()
        self._bank.accounts.to_csv(nodes, index=False)
        changes = {"nodes": str(nodes), "budget": self._arguments.budget}
        for day in range(self.days.stop):
            self._write(day, day, folder / f"day-{day}.csv")
            if day < self.first - 1:
                continue
            start = time.perf_counter()
            outcome = take_in(monitor, Request(folder=folder, changes=changes))
            with monitor.delivery(None, time.time()) as alerts:
                seconds = time.perf_counter() - start
            self.warned += bool(outcome.problems())
            if day >= self.first and (day - self.first + 1) % _TIMED_EVERY == 0:
                self._write(day - MonitorSettings.window, day, scratch / "window.csv")
                self.costs[day] = seconds / best_seconds(_scoring(scratch / "window.csv", nodes), 1)
            if self._arguments.verdicts:
                for is_fraud, own in alerts.groupby(alerts["node_id"].isin(self.frauds)):
                    decision: Decision = "anomalous" if is_fraud else "normal"
                    monitor.verdicts.record(own["node_id"], decision, date=monitor.as_of())
            yield alerts.assign(day=day)

    def _write(self, first: int, last: int, path: Path) -> None:
        rows = self.events.index[self.events["day"].between(first, last)]
        self._bank.payments.iloc[rows].to_csv(path, index=False)


def _scoring(payments: Path, nodes: Path) -> Callable[[], object]:
    return lambda: Detector.pretrained().score(read_graph(payments, nodes))


def _frauds(replay: Replay, clean: Replay) -> pd.DataFrame:
    """Each fraudulent account's scheme, and the days of its first and last fraudulent payment."""
    rows = replay.events.merge(clean.events.drop_duplicates(), how="left", indicator=True)
    rows = rows[rows["_merge"] == "left_only"]
    ends = rows.melt("day", ["source", "target"], value_name="node_id")
    frauds = ends[ends["node_id"].isin(replay.frauds)].groupby("node_id")["day"].agg(["min", "max"])
    # A scheme is the accounts that fraudulent payments join.
    pairs = np.stack([frauds.index.get_indexer(rows[end]) for end in ("source", "target")])
    pairs = pairs[:, (pairs >= 0).all(axis=0)]
    links = sparse.coo_array((np.ones(pairs.shape[1]), pairs), (len(frauds), len(frauds)))
    return frauds.assign(scheme=csgraph.connected_components(links, directed=False)[1])


def _in_time(replay: Replay, clean: Replay) -> Iterator[str]:
    frauds = _frauds(replay, clean)
    for unit in (frauds.index, frauds["scheme"]):
        start, end = (frauds[bound].groupby(unit).transform(bound) for bound in ("min", "max"))
        alerts = replay.alerts.join(pd.DataFrame({"start": start, "end": end}), on="node_id")
        timely = alerts["day"].between(alerts["start"], alerts["end"] + _GRACE)
        is_found = pd.Series(frauds.index.isin(alerts["node_id"][timely]), frauds.index)
        found = is_found.groupby(unit).any()[end.groupby(unit).first().isin(replay.days)]
        yield f"{100 * found.mean():.0f} of {len(found)}"


def _repeats(replay: Replay) -> Iterator[str]:
    """Alerts on a case that had one, and those with no payment of a member since that one."""
    ends = replay.events.melt("day", ["source", "target"], value_name="node_id")
    ends, repeats, idle = ends[ends["node_id"].isin(replay.alerts["node_id"])], 0, 0
    for _, case in replay.alerts.groupby("case_id"):
        days = case["day"].unique()
        for last, day in pairwise(days):
            members = case["node_id"][case["day"] <= day]
            repeats += 1
            idle += not (ends["node_id"].isin(members) & ends["day"].between(last + 1, day)).any()
    yield from map(str, (repeats, idle))


def _figures(replay: Replay, clean: Replay) -> Iterator[str]:
    yield from _in_time(replay, clean)
    daily = replay.alerts[replay.alerts["day"] >= replay.first]
    yield f"{len(daily) / _DAYS:.1f}"
    yield f"{100 * daily['node_id'].isin(replay.frauds).mean():.0f}"
    yield from _repeats(replay)
    shares = 100 * clean.alerts["day"].value_counts().reindex(clean.days, fill_value=0)
    yield from (f"{own / clean.num_accounts:.3f}" for own in (shares.mean(), shares.max()))
    yield str(clean.warned)
    costs = pd.concat([pd.Series(one.costs) for one in (replay, clean)])
    halves = costs.groupby(costs.index >= replay.first + _DAYS // 2).median()
    yield from halves.map("{:.2f}".format)


def main() -> None:
    """Print one row for each bank."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("banks", nargs="*", default=list(BANKS), metavar="BANK")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--budget", type=float)
    parser.add_argument("--verdicts", action="store_true", help="review every alert on its day")
    parser.add_argument("--cold", action="store_true", help="the first 60 days, with no history")
    arguments = parser.parse_args()
    print_header("Bank", *_COLUMNS)
    for name in arguments.banks:
        replay, clean = (Replay(name, arguments, with_fraud=one) for one in (True, False))
        print_row(name, *_figures(replay, clean))


if __name__ == "__main__":
    main()
