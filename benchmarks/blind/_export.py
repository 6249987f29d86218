"""The tables that the generators return."""

from typing import NamedTuple

import pandas as pd


class BankExport(NamedTuple):
    """A bank's payments and accounts, with the answer key."""

    payments: pd.DataFrame  # One row per payment, in time order.
    accounts: pd.DataFrame  # One row per account, sorted by id.
    truth: pd.DataFrame  # `node_id` and `kind`, for fraud accounts only.


class OrderExport(NamedTuple):
    """A shop's orders, with the answer key."""

    orders: pd.DataFrame  # One row per order, in time order.
    truth: pd.DataFrame  # `node_id` and `kind`, for bad users only.


def truth_table(kinds: dict[str, str]) -> pd.DataFrame:
    """Turn a map from id to fraud kind into a table sorted by id."""
    return pd.DataFrame(sorted(kinds.items()), columns=["node_id", "kind"])
