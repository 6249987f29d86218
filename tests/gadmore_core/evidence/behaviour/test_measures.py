"""Counts, sums and bursts, and how a measure becomes a surprise."""

import numpy as np
import pandas as pd
import pytest

from gadmore_core import Detector
from gadmore_core.evidence.behaviour._clusters import Clusters
from gadmore_core.evidence.measures import Measure
from tests.gadmore_core.evidence.observed import CROWD, Observed
from tests.support import graph_of_rows


@pytest.mark.parametrize("seed", range(5))
def test_counts_sums_extremes_and_bursts_agree_with_pandas(seed):
    # Five days are too few for any transfer to be regular.
    rng = np.random.default_rng(seed)
    columns = (*rng.integers(12, size=(2, 300)), rng.lognormal(3, 2, 300), rng.uniform(0, 4.9, 300))
    edges = pd.DataFrame(dict(zip(("sender", "receiver", "amount", "day"), columns, strict=True)))
    seen = Observed.in_rows(*edges.itertuples(index=False))
    edges = edges.query("sender != receiver")

    for verb, end, other in (("sent", "sender", "receiver"), ("received", "receiver", "sender")):
        own = edges.groupby(end)
        for name, expected in {
            f"events {verb}": own.size(),
            f"partners {verb}": own[other].nunique(),
            f"repeats {verb}": own[other].value_counts().groupby(end).max(),
            f"total amount {verb}": own["amount"].sum(),
            f"largest amount {verb}": own["amount"].max(),
            f"small amount {verb}": own["amount"].mean(),
        }.items():
            np.testing.assert_allclose(seen.value(name), expected, rtol=1e-6, err_msg=name)
        for node, days in own["day"]:
            burst = edges.loc[seen.signals[f"burst {verb}"].events(node), "day"]
            busiest = max((days - day).between(0, np.ptp(burst)).sum() for day in days)
            assert seen.value(f"burst {verb}")[node] == len(burst) == busiest


def test_only_a_burst_that_is_unlike_the_rest_surprises():
    sizes, rivals = np.array([[1, 20, 20, 1000], [0, 1, 20, 900]])
    single, burst, payday, shop = Clusters(sizes, sizes, rivals).surprise
    assert (single, payday) == (0, 0)
    assert burst == pytest.approx((20 * np.log(40 / 21) + np.log(2 / 21)) * 19 / 21)
    assert shop < 0.2


def test_token_amounts_are_small_but_empty_ones_are_unknown():
    rows = [
        (who, f"n{n}", amount, 9 * n)
        for who, amount in (("token", 0.5), ("unsaid", None))
        for n in range(8)
    ]
    seen = Observed.in_rows(*CROWD, *rows)
    assert seen.phrase("small amount sent", "token").startswith("sent 8 payments of 0.50 on av")
    assert seen.phrase("small amount sent", "unsaid") is None


def test_sending_to_many_is_more_suspicious_than_being_sent_to():
    rng = np.random.default_rng(0)
    edges = [*rng.integers(2, 1000, (5000, 2)), *((0, n) for n in range(2, 300))]
    graph = graph_of_rows(*edges, *((n, 1) for n in range(300, 598)))
    scores = Detector.pretrained().score(graph).set_index("node_id")
    assert scores["activity"][0] > scores["activity"][1] > 0
    assert Observed(graph).phrase("unanswered", 0) == "sent 298 links and received 0"


def test_other_columns_are_described_in_the_users_words():
    rows = [("u", "p", "ok", 3)] * 8 + [("v", "p", "failed", 5)] * 2
    rows += [(f"w{n}", f"q{n}", "ok", 1 + n % 2) for n in range(10)]
    seen = Observed.in_rows(*rows, columns=("user", "product", "result", "floor"), amount="none")
    assert seen.phrase("mix of result sent", "v") == (
        "has result failed on 2 of 2 links sent, against 10% of all"
    )
    assert seen.phrase("mean floor received", "p") == (
        "has a mean floor of 3.40 over 10 links received, against 2 for a typical product"
    )
    assert seen.phrase("partners received", "p") == (
        "received links from 2 users, against 1 for a typical product"
    )


def test_a_few_nodes_far_out_are_stronger_evidence_than_many():
    ordinary = np.random.default_rng(0).standard_normal(10_000)
    measure = Measure(name="", value=None, describe=None, events=None, statistic=ordinary)
    few, many, crowd = (measure.surprise(np.append(ordinary, [8] * n))[-1] for n in (10, 300, 2000))
    assert few > measure.surprise(ordinary).max() and few > many > crowd > 0
    assert crowd < few / 2
