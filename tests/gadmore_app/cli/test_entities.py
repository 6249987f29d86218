"""`--entity` and `--link` on the command line."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

FLAGS = ("--entity", "USER", "--link", "device,IP")


@pytest.fixture
def orders(tmp_path):
    """Three orders from each of 60 users. The first six users have one device."""
    rng, users = np.random.default_rng(0), np.arange(60).repeat(3)
    table = pd.DataFrame(
        {
            "user": [f"u{user}" for user in users],
            "device": [f"D{max(user, 5)}" for user in users],
            "ip": [f"10.0.0.{user}" for user in users],
            "amount": rng.uniform(5, 50, len(users)).round(2),
            "time": pd.Timestamp("2024-03-01") + pd.to_timedelta(rng.permutation(len(users)), "h"),
        }
    )
    table.to_csv(tmp_path / "orders.csv", index=False)
    return tmp_path / "orders.csv"


def test_only_the_entities_are_ranked_and_the_report_says_what_they_share(gadmore, orders):
    status, printed = gadmore("score", orders, *FLAGS, "-o", "s.csv", "--report", "r.html")
    assert status == 0 and "a graph of 60 nodes and 15 edges" in printed.out
    assert set(pd.read_csv("s.csv")["node_id"]) == {f"u{user}" for user in range(60)}
    page = Path("r.html").read_text(encoding="utf-8")
    assert "<title>D5: device of 6 users</title>" in page and "<polygon" not in page
    headings = re.findall(r"<th [^>]*>(\w+)</th>", page)
    assert headings[-6:] == ["user", "amount", "time", "device", "ip", "row"]


def test_a_table_in_which_nothing_is_shared_is_scored(gadmore, orders):
    flags = ("--entity", "user", "--link", "ip", "-o", "s.csv", "--report", "r.html")
    status, printed = gadmore("score", orders, *flags)
    assert status == 0 and "ip: 60 distinct values, none shared" in printed.out
    assert np.isfinite(pd.read_csv("s.csv")["score"]).sum() == 60


def test_an_entity_without_links_is_a_mistake(gadmore, orders):
    status, printed = gadmore("score", orders, "--entity", "user")
    assert status == 2 and "--entity needs --link" in printed.err
