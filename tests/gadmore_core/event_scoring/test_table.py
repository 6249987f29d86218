import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidSettingError
from gadmore_core import Detector, read_graph
from tests.payments import START, more, payments
from tests.support import EXAMPLE, QUICK, planted_graph

COLUMNS = ["event_id", "source", "target", "score", "rank", "flagged", "reason"]


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


def with_ids(table):
    return table.assign(txn_id=[f"T{row:05}" for row in range(len(table))])


def test_a_mules_payments_lead_and_say_what_its_own_reason_says(detector):
    graph = read_graph(with_ids(payments()))
    events, nodes = detector.score_events(graph), detector.score(graph).set_index("node_id")
    assert list(events) == COLUMNS
    assert sorted(events["event_id"]) == sorted(graph.events()["event_id"])
    assert events["score"].is_monotonic_decreasing
    top = events[:7]
    assert ((top["source"] == "MULE") | (top["target"] == "MULE")).all()
    assert top["flagged"].any()
    assert not events["flagged"][7:].any()
    finding = "received 5,958 from 6 senders and then sent 5,800.25 to 1 receiver"
    assert finding in nodes["reason"]["MULE"].lower()
    assert top["reason"].str.lower().str.contains(finding).all()


def test_of_a_suspects_payments_only_those_of_the_fraud_are_flagged(detector):
    graph = read_graph(*EXAMPLE)
    events = detector.score_events(graph).set_index("event_id")
    cycle = detector.events_behind(graph, "009634", "chain")["event_id"]
    own = events[(events["source"] == "009634") | (events["target"] == "009634")]
    assert events["flagged"][cycle].all()
    assert len(own.drop(cycle, errors="ignore")) > 3
    assert not own.drop(cycle, errors="ignore")["flagged"].any()


def test_an_amount_is_judged_against_its_own_card(detector):
    rng = np.random.default_rng(0)
    card = rng.integers(200, size=8000)
    usual = np.where(card < 100, 10, 200)
    table = pd.DataFrame(
        {
            "sender": [f"c{own}" for own in card],
            "receiver": [f"s{own}" for own in rng.integers(60, size=8000)],
            "amount": (usual * rng.lognormal(0, 0.3, 8000)).round(2),
            "time": START + pd.to_timedelta(rng.integers(90 * 86400, size=8000), "s"),
        }
    )
    table = with_ids(more(table, ("c5", "s1", 150.0, 40), ("c150", "s1", 150.0, 41)))
    events = detector.score_events(read_graph(table)).set_index("event_id")
    assert events["rank"]["T08000"] == 1
    assert "'c5' sent 150 on 23 April 2025, where its median is " in events["reason"]["T08000"]
    assert events["rank"]["T08001"] > 500


def test_a_flood_is_flagged_though_it_is_most_of_the_log_and_a_busy_pair_is_not(detector):
    rng = np.random.default_rng(0)
    parts = [
        (rng.integers(100, size=4000), 100 + rng.integers(20, size=4000), rng.random(4000) * 30),
        (1, 101, rng.random(4000) * 30),
        (999, 101, 12.3 + rng.random(12_000) * 0.01),
    ]
    log = pd.concat(pd.DataFrame({"src": s, "dst": d, "time": t}) for s, d, t in parts)
    log["time"] = START + pd.to_timedelta(log["time"], "D").dt.round("s")
    events = detector.score_events(read_graph(log))
    is_flood = events["source"].astype(int) == 999
    assert events["flagged"][is_flood].all()
    assert not events["flagged"][~is_flood].any()
    assert events["reason"][0].startswith("Is one of 12,000 events that '999' sent to '101' on ")


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_the_rows_changes_no_score(detector, seed):
    table = with_ids(payments(seed))
    table["time"] = table["time"].dt.floor("D")  # Many now tie.
    one, other = (
        detector.score_events(read_graph(rows)).set_index("event_id")["score"].sort_index()
        for rows in (table, table.sample(frac=1, random_state=seed))
    )
    pd.testing.assert_series_equal(one, other)


def test_failed_reversed_and_half_known_rows_all_have_a_row(detector):
    table = more(
        payments(),
        ("A001", "A002", 77.0, 3),
        ("A001", "A002", -77.0, 4),
        ("A003", None, 12.0, 5),
        *(("A004", f"A01{n}", 1.0, 6 + n / 1000) for n in range(9)),
    )
    table = with_ids(table).assign(status=["settled"] * (len(table) - 9) + ["declined"] * 9)
    events = detector.score_events(read_graph(table)).set_index("event_id")
    assert sorted(events.index) == list(table["txn_id"])
    assert events["reason"][["T00307", "T00308"]].str.contains("moved no money").all()
    assert events["target"].isna().tolist() == list(events.index == "T00309")
    assert events["rank"][table["txn_id"][-9:]].max() <= 16


def test_a_cleared_node_no_longer_raises_its_events(detector):
    graph = read_graph(payments())
    before = detector.score_events(graph)
    after = detector.adapt(graph, {"MULE": 0}).score_events(graph)
    scores = [own["score"][own["target"] == "MULE"].mean() for own in (before, after)]
    assert scores[1] < 0.7 * scores[0]


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (["sender", "receiver"], {}),
        (["sender", "receiver", "amount"], {}),
        (["sender", "receiver", "time"], {}),
        (["sender", "receiver", "amount", "time"], {"undirected": True}),
        (["sender", "receiver", "amount", "time"], {"entity": "sender", "link": ["receiver"]}),
    ],
)
def test_any_export_is_scored_with_or_without_labels(detector, columns, options):
    table = with_ids(payments()[columns])
    graph, labels = read_graph(table, **options), {"T00003": 1, "T00100": 1, "T00004": 0}
    for events in (detector.score_events(graph), detector.score_events(graph, labels)):
        assert len(events) == len(table)
        assert np.isfinite(events["score"]).all()
        assert events["reason"].str.len().min() > 0


def test_the_edges_of_a_matrix_are_its_events(detector):
    labelled = planted_graph()
    top = detector.score_events(labelled.graph)[:20]
    assert labelled.labels[top[["source", "target"]]].all()


def test_the_papers_model_says_that_it_cannot_score_events():
    graph = planted_graph().graph
    with pytest.raises(InvalidSettingError, match="gadmore cannot score events"):
        Detector.train([graph], method="gadmore", settings=QUICK).score_events(graph)
