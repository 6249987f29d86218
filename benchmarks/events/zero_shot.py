"""Events without any labels, on public data and on generated banks."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.blind.__main__ import BANKS
from benchmarks.events.sets import cards, fraudulent_payments, in_order_of
from benchmarks.tables import percent, print_header, print_row
from gadmore_core import Detector, read_graph

_SEEDS = (1, 2, 3)  # The detector was developed with seed 0 of the first two banks in view.


def report(folder: Path) -> None:
    detector = Detector.pretrained()
    print_header(
        "Export", "Events", "Anomalous, %", "AUROC", "AUPRC", "Flagged, %", "Of those, true"
    )

    darpa = folder / "events" / "darpa_original.zip"
    is_attack = pd.read_csv(darpa, header=None, usecols=[3], dtype="category")[3] != "-"
    scores = detector.score_events(read_graph(darpa, exclude=["4"]))
    _print("DARPA", scores.sort_values("event_id"), is_attack)

    payments, is_fraud = cards(folder)
    scores = detector.score_events(read_graph(payments))
    _print("cards", in_order_of(payments["transaction_id"], scores), is_fraud)

    for name, generate in BANKS.items():
        for seed in _SEEDS:
            bank = generate(seed)
            scores = detector.score_events(read_graph(bank.payments, bank.accounts))
            is_fraud = fraudulent_payments(bank, generate(seed, with_fraud=False))
            _print(f"{name}, seed {seed}", in_order_of(bank.payments.iloc[:, 0], scores), is_fraud)


def _print(name: str, scores: pd.DataFrame, labels: pd.Series) -> None:
    truth, flagged = labels.to_numpy(), scores["flagged"].to_numpy()
    metrics = percent(scores["score"].to_numpy(), truth)
    figures = (metrics["auroc"], metrics["auprc"])
    print_row(
        name,
        f"{len(truth):,}",
        f"{100 * truth.mean():.2f}",
        *(f"{figure:.1f}" for figure in figures),
        f"{100 * flagged.mean():.2f}",
        f"{np.mean(truth[flagged]):.0%}",
    )
