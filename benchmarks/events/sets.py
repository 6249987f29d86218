"""Tables of events, each with the ids of its anomalous ones."""

from pathlib import Path

import pandas as pd

from benchmarks.blind._export import BankExport


def cards(folder: Path) -> tuple[pd.DataFrame, pd.Series]:
    """The Fraud Detection Handbook's simulated payments, and which of them are frauds."""
    payments = pd.read_csv(folder / "nodes" / "cards" / "edges.csv", parse_dates=["time"])
    frauds = pd.read_csv(folder / "events" / "cards-frauds.csv")["transaction_id"]
    return payments, payments["transaction_id"].isin(frauds)


def fraudulent_payments(bank: BankExport, clean: BankExport) -> pd.Series:
    """Which of a generated bank's payments are missing from the same bank without its fraud."""
    facts = list(bank.payments.columns[1:])  # The first is the id, which counts up.
    innocent = pd.MultiIndex.from_frame(clean.payments[facts])
    return pd.Series(~pd.MultiIndex.from_frame(bank.payments[facts]).isin(innocent))


def in_order_of(ids: pd.Series, scores: pd.DataFrame) -> pd.DataFrame:
    """The rows of a table of events for these ids."""
    return scores.set_index(scores["event_id"].astype(str)).loc[ids.astype(str)]
