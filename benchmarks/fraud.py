"""What the bundled detector finds in generated exports that were written without sight of it.

python -m benchmarks.fraud [--seeds N]
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.blind.__main__ import BANKS
from benchmarks.blind.account_farms import account_farms
from benchmarks.tables import percent, print_header, print_row
from gadmore_core import Detector, read_graph

_TOP = 100
_COLUMNS = (
    "Frauds in the top 100",
    "Flagged with no fraud, %",
    "Finds kept without 1% of the rows, %",
    "With an irrelevant account column, %",
    "With an irrelevant payment column, %",
)

_Score = Callable[..., pd.DataFrame]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds, detector = range(parser.parse_args().seeds), Detector.pretrained()

    def score(*tables: pd.DataFrame, **options: object) -> pd.DataFrame:
        return detector.score(read_graph(*tables, **options))

    print_header("Export", *_COLUMNS)
    for name in BANKS:
        by_seed = [list(_bank_figures(score, name, seed)) for seed in seeds]
        print_row(name, *(", ".join(column) for column in zip(*by_seed, strict=True)))
    print("\nAccount farms, AUPRC:", ", ".join(map(partial(_farms, score), seeds)))
    print("Random payments, flagged %:", ", ".join(map(partial(_random, score), seeds)))


def _bank_figures(score: _Score, name: str, seed: int) -> Iterator[str]:
    payments, accounts, truth = BANKS[name](seed)
    rng = np.random.default_rng(seed)

    def finds(*tables: pd.DataFrame) -> set[str]:
        return set(score(*tables)["node_id"][:_TOP].astype(str)) & set(truth["node_id"])

    found = finds(payments, accounts)
    yield str(len(found))
    yield f"{100 * score(*BANKS[name](seed, with_fraud=False)[:2])['flagged'].mean():.2f}"
    for changed in (
        (payments[rng.random(len(payments)) >= 0.01], accounts),
        (payments, accounts.assign(noise=rng.lognormal(size=len(accounts)))),
        (payments.assign(colour=rng.choice(["red", "green", "blue"], len(payments))), accounts),
    ):
        yield f"{100 * len(found & finds(*changed)) / len(found):.0f}"


def _farms(score: _Score, seed: int) -> str:
    orders, truth = account_farms(seed)
    scores = score(orders, entity="user", link=["device", "ip", "card"])
    labels = scores["node_id"].isin(truth["node_id"]).to_numpy()
    return f"{percent(scores['score'].to_numpy(), labels)['auprc']:.1f}"


def _random(score: _Score, seed: int) -> str:
    """100,000 payments among 10,000 accounts, each drawn on its own."""
    rng, count = np.random.default_rng(seed), 100_000
    sender, receiver = rng.integers(10_000, size=(2, count))
    time = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(90 * 86400, size=count), "s")
    amount = rng.lognormal(4, 1, count).round(2)
    table = pd.DataFrame({"sender": sender, "receiver": receiver, "amount": amount, "time": time})
    return f"{100 * score(table)['flagged'].mean():.2f}"


if __name__ == "__main__":
    main()
