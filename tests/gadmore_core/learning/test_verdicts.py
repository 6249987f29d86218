"""What verdicts do to a ranking of payments: each one helps, ages, and is explained."""

import numpy as np
import pandas as pd
import pytest

from gadmore_core import Detector, Graph, read_graph
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.reading import read_labelled_graph
from tests.gadmore_core.evidence.observed import crowd
from tests.support import by_node, graph_of_rows, planted_graph

CROWD = crowd(count=6000, accounts=800)


def mule(name, day, amount=900):
    rows = [(f"n{n + day}", name, amount + 9 * n, day + n / 20) for n in range(8)]
    return [*rows, (name, f"n{day + 300}", 7.8 * amount, day + 0.6)]


def split_sums(name, first):
    return [(name, f"n{first + n}", 4900 - 17 * n - first, 5 + 9 * n) for n in range(10)]


def scored(detector, graph, labels):
    return detector.adapt(graph, labels).score(graph).set_index("node_id")


def test_cleared_lookalikes_stay_cleared_when_other_frauds_are_confirmed(detector):
    dealers, mules = [f"dealer{n}" for n in range(5)], [f"mule{n}" for n in range(6)]
    rows = [row for n, name in enumerate(dealers) for row in split_sums(name, 100 + 20 * n)]
    rows += [row for n, name in enumerate(mules) for row in mule(name, 10 + 12 * n)]
    graph, cleared = graph_of_rows(*CROWD, *rows), dict.fromkeys(dealers[:2], 0)
    assert detector.score(graph).set_index("node_id")["flagged"][dealers + mules].all()
    for labels in (cleared, cleared | dict.fromkeys(mules[:3], 1)):
        flagged = scored(detector, graph, labels)["flagged"]
        assert not flagged[dealers].any() and flagged[mules].all()


@pytest.mark.parametrize("count", [1, 3, 10])
def test_kinds_that_no_verdict_covers_keep_their_place(detector, months, count):
    month = months[0]
    flagged = month.zero_shot.loc[month.zero_shot["flagged"], "node_id"]
    for kind in month.kind.unique():
        others = flagged[flagged.isin(month.kind.index[month.kind != kind])]
        confirmed = dict.fromkeys(month.kind.index[month.kind == kind][:count], 1)
        after = scored(detector, month.graph, confirmed).loc[others]
        assert after["flagged"].all()
        assert (after["rank"] <= 2 * len(flagged)).all()


@pytest.fixture(scope="module")
def two_mules():
    """One acted on day 10, which is 11 January, and the other on day 80."""
    return graph_of_rows(*CROWD, *mule("early", 10), *mule("late", 80, 13_000))


def cleared_on(date):
    return pd.DataFrame({"node_id": ["early", "late"], "label": 0, "date": date})


def test_new_evidence_brings_a_cleared_account_back(detector, two_mules):
    scores = scored(detector, two_mules, cleared_on("2024-02-15"))
    assert scores.loc["late", "flagged"] and scores.loc["late", "review_order"] <= 10
    assert scores.loc["late", "reason"].startswith(
        "Has new evidence since it was cleared on 2024-02-15. Received 8 payments of 13,000"
    )
    assert scores.loc["early", "reason"] == "reviewed as normal"
    assert not scores.loc["early", "flagged"]


@pytest.mark.parametrize("date", [None, "2024-03-21", "2024-06-01"])
def test_a_verdict_covers_its_own_day_and_without_a_date_everything(detector, two_mules, date):
    assert not scored(detector, two_mules, cleared_on(date))["flagged"][["early", "late"]].any()


def test_a_verdict_from_before_the_export_covers_none_of_its_episodes(detector, two_mules):
    assert scored(detector, two_mules, cleared_on("2023-11-30"))["flagged"][["early", "late"]].all()


def test_an_account_that_goes_on_as_before_stays_cleared(detector):
    graph = graph_of_rows(*CROWD, *split_sums("dealer", 100))
    assert detector.score(graph).set_index("node_id").loc["dealer", "flagged"]
    labels = pd.DataFrame({"node_id": ["dealer"], "label": 0, "date": "2024-02-01"})
    assert not scored(detector, graph, labels).loc["dealer", "flagged"]


def test_the_latest_verdict_on_a_node_holds(detector, two_mules):
    labels = pd.DataFrame(
        {"node_id": "early", "label": [1, 0], "date": ["2024-05-02", "2024-05-01"]}
    )
    assert scored(detector, two_mules, labels).loc["early", "reason"].startswith("reviewed as anom")


def test_absent_ids_are_counted_once_and_skipped(detector):
    graph = graph_of_rows(*CROWD)
    for count in (5, 3):
        detector.adapt(graph, {"n1": 1} | {f"gone{n}": 0 for n in range(count)})
    assert graph.audit.unmatched == [
        "3 labels for ids that are not in the graph, which were skipped"
    ]


def test_a_raised_node_names_the_case_and_the_evidence(detector):
    rng = np.random.default_rng(0)
    ids = [f"n{n}" for n in range(800)]
    accounts = pd.DataFrame({"account": ids, "age": rng.integers(18, 90, 800)})
    payments = pd.DataFrame(CROWD, columns=["sender", "receiver", "amount", "day"]).iloc[:, :3]
    young, rest = (accounts["account"][own] for own in (accounts["age"] < 22, accounts["age"] > 30))
    labels = dict.fromkeys(young[:12], 1) | dict.fromkeys(rest[:40], 0)
    reasons = scored(detector, read_graph(payments, accounts), labels)["reason"][young[12:]]
    named = reasons.str.extract(r"'(n\d+)', which was reviewed as anomalous")[0]
    assert named.isin(young[:12]).all()
    assert reasons.str.contains("in its low 'age'").mean() > 0.9


def test_a_seen_graph_is_not_scored_again_unless_it_has_changed(monkeypatch):
    detector, graph, calls = Detector.pretrained(), planted_graph().graph, []
    original = GadMorePlus.evidence
    monkeypatch.setattr(
        GadMorePlus, "evidence", lambda *a, **k: calls.append(1) or original(*a, **k)
    )
    detector.score(graph)
    detector.adapt(graph, {0: 1}).adapt(graph, {1: 1, 2: 0}).score(graph)
    assert len(calls) == 1
    graph.x[7] += 50
    assert detector.adapt(graph, {0: 0}).score(graph)["node_id"][0] == 7


def test_far_more_than_five_thousand_labels_are_learned_from(detector):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((20_000, 3))
    labels = (x[:, 0] > 0.5) ^ (x[:, 1] > 0)
    graph = Graph(x=x, edge_index=rng.integers(20_000, size=(2, 30_000)))
    scores = by_node(detector.adapt(graph, pd.Series(labels[:15_000] * 1)), graph)
    assert detection_metrics(scores[15_000:], labels[15_000:])["auroc"] > 0.98


def test_twenty_anomalies_and_eighty_normal_nodes_teach_it_yelpchi(detector, real_graphs):
    labelled, figures = read_labelled_graph(real_graphs / "YelpChi.mat"), []
    graph, labels = labelled.graph, labelled.labels
    for rng in map(np.random.default_rng, range(5)):
        known = np.append(
            *(
                rng.choice(np.flatnonzero(own), count, False)
                for own, count in ((labels, 20), (~labels, 80))
            )
        )
        scores = by_node(detector.adapt(graph, pd.Series(labels[known], known)), graph)
        figures.append(
            detection_metrics(np.delete(scores, known), np.delete(labels, known))["auroc"]
        )
    assert np.mean(figures) > 0.84
