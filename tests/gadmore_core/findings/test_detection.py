"""Whole exports whose right answer is plain, and on which the detector once failed."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.blind.account_farms import account_farms
from gadmore_core import Detector, Graph, read_graph
from gadmore_core.evaluation.metrics import detection_metrics


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


def dated(table):
    return table.assign(day=pd.Timestamp("2025-03-01") + pd.to_timedelta(table["day"], "D"))


@pytest.mark.parametrize("with_accounts", [False, True])
def test_a_mule_outranks_the_employers_of_a_single_month(detector, with_accounts):
    rng, people = np.random.default_rng(0), [f"p{number}" for number in range(600)]
    rows = [(f"firm{n % 12}", own, rng.normal(2500, 300), 24) for n, own in enumerate(people)]
    rows += [
        (own, f"shop{rng.integers(20)}", rng.lognormal(3.5, 0.6), rng.uniform(0, 30))
        for own in people * 6
    ]
    rows += [(f"p{n}", "p300", 800 + 41 * n, 9 + n / 24) for n in range(6)]
    rows += [("p300", "p599", 5200, 9.5)]
    payments = dated(pd.DataFrame(rows, columns=["sender", "receiver", "amount", "day"]).round(2))
    accounts = pd.DataFrame({"account": pd.unique(payments[["sender", "receiver"]].stack())})
    accounts["type"] = np.where(accounts["account"].str[0] == "p", "person", "business")
    scores = detector.score(read_graph(payments, accounts if with_accounts else None))
    assert scores["node_id"][0] == "p300" and scores["flagged"][0]
    assert scores["reason"][0].startswith("Received 5,415 from 6 senders and then sent 5,200 to 1")
    assert not scores["flagged"][scores["node_id"].str.startswith("firm")].any()


def test_linked_near_copies_lead(detector):
    rng, copies = np.random.default_rng(0), np.arange(60)
    x = rng.standard_normal((1500, 24))
    x[copies] = x[100 + copies // 20] + rng.normal(0, 0.1, (60, 24))
    among = np.stack([copies.repeat(4), copies.repeat(4) // 20 * 20 + rng.integers(20, size=240)])
    edges = np.hstack([rng.integers(60, 1500, (2, 6000)), among, [copies, copies + 500]])
    top = detector.score(Graph(x=x, edge_index=edges))[:60]
    assert top["node_id"].isin(copies).mean() > 0.9
    assert top["reason"].str.contains("nearly the same attributes").mean() > 0.9


def test_a_complete_block_is_one_ring_with_both_its_sides_and_nobody_else(detector):
    rng = np.random.default_rng(0)
    items = (1500 * rng.random(30_000) ** 2).astype(int)
    rows = [
        (f"u{user}", f"i{item}")
        for user, item in zip(rng.integers(6000, size=30_000), items, strict=True)
    ]
    block = [(f"u{user}", f"i{item}") for user in range(150) for item in range(1400, 1420)]
    scores = detector.score(pd.DataFrame(rows + block, columns=["user", "item"]))
    assert set(scores["node_id"][scores["group_id"] == 1]) == set(np.ravel(block))


@pytest.mark.parametrize("columns", [2, 4])
def test_next_to_nothing_of_a_random_graph_is_flagged(detector, columns):
    rng = np.random.default_rng(0)
    sender, receiver = rng.integers(4000, size=(2, 40_000))
    rest = {"amount": rng.lognormal(4, 1, 40_000).round(2), "day": rng.uniform(0, 90, 40_000)}
    table = dated(pd.DataFrame({"sender": sender, "receiver": receiver} | rest))
    assert detector.score(table.iloc[:, :columns])["flagged"].mean() <= 0.002


def test_account_farms_stand_out_among_households_and_carriers(detector):
    orders, truth = account_farms(seed=5)
    scores = detector.score(read_graph(orders, entity="user", link=["device", "ip", "card"]))
    is_bad = scores["node_id"].isin(truth["node_id"]).to_numpy()
    assert detection_metrics(scores["score"].to_numpy(), is_bad)["auprc"] > 0.85
    assert is_bad[scores["group_id"].fillna(0) == 1].all()
