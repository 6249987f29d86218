"""Events with labels that arrive late: the handbook's week of cards, and generated banks."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.blind.__main__ import BANKS
from benchmarks.events.sets import cards, fraudulent_payments, in_order_of
from benchmarks.tables import percent, print_header, print_row
from gadmore_core import Detector, read_graph

_WEEK = pd.date_range("2018-08-08", "2018-08-14")
_LAG = pd.Timedelta(days=8)
_BLOCKED_SINCE = pd.Timestamp("2018-07-25")
_LABELLED_SHARE, _SEED = 0.7, 1


def report(folder: Path) -> None:
    detector = Detector.pretrained()
    print_header("Export", "Judged", "Anomalous", "Zero-shot AUPRC", "With labels")
    _print("cards, day by day", _handbook_week(detector, folder))
    for name, generate in BANKS.items():
        bank = generate(_SEED)
        truth = fraudulent_payments(bank, generate(_SEED, with_fraud=False))
        is_past = np.arange(len(truth)) < _LABELLED_SHARE * len(
            truth
        )  # The rows are in time order.
        _print(name, _judged(detector, (bank.payments, bank.accounts), truth, is_past, ~is_past))


def _handbook_week(detector: Detector, folder: Path) -> pd.DataFrame:
    """Each day sees the events so far, and the labels up to eight days earlier.

    Cards with a known fraud since 25 July would have been blocked, and are not judged.
    """
    payments, truth = cards(folder)
    days = []
    for today in _WEEK:
        seen = payments[payments["time"].dt.normalize() <= today]
        day, own = seen["time"].dt.normalize(), truth[seen.index]
        is_known = day <= today - _LAG
        blocked = seen["source"][own & is_known & (day >= _BLOCKED_SINCE)]
        is_judged = (day == today) & ~seen["source"].isin(blocked)
        days.append(_judged(detector, (seen,), own, is_known, is_judged))
    return pd.concat(days)


def _judged(
    detector: Detector,
    tables: tuple[pd.DataFrame, ...],
    truth: pd.Series,
    is_known: pd.Series,
    is_judged: pd.Series,
) -> pd.DataFrame:
    graph, ids = read_graph(*tables), tables[0].iloc[:, 0]
    labels = pd.DataFrame({"event_id": ids, "label": truth.astype(int)})[is_known]
    scores = {
        name: in_order_of(ids[is_judged], detector.score_events(graph, given))["score"].to_numpy()
        for name, given in (("zero-shot", None), ("learned", labels))
    }
    return pd.DataFrame(scores | {"truth": truth[is_judged].to_numpy()})


def _print(name: str, judged: pd.DataFrame) -> None:
    truth = judged.pop("truth").to_numpy()
    figures = (percent(judged[column].to_numpy(), truth)["auprc"] for column in judged)
    print_row(name, f"{len(truth):,}", f"{truth.sum():,}", *(f"{own:.1f}" for own in figures))
