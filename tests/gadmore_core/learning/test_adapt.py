import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats

from gadmore_core import Detector, Graph, UserError
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.scoring.practice import subgraph
from tests.support import QUICK, by_node, planted_graph

PLANTED = planted_graph(num_nodes=1000, num_cliques=2, num_features=8)
GRAPH = PLANTED.graph
# Ordinary values of one column, which no zero-shot method could know to be the bad ones.
HIDDEN = (GRAPH.x[:, 3] > np.quantile(GRAPH.x[:, 3], 0.55)) & (
    GRAPH.x[:, 3] < np.quantile(GRAPH.x[:, 3], 0.65)
)


def some_of(labels, anomalous, normal):
    known = [*np.flatnonzero(labels)[:anomalous], *np.flatnonzero(~labels)[:normal]]
    return {node: int(labels[node]) for node in known}


def auroc_on_the_rest(detector, labels, known):
    rest = np.setdiff1d(np.arange(len(labels)), list(known))
    return detection_metrics(by_node(detector, GRAPH)[rest], labels[rest])["auroc"]


@pytest.mark.parametrize(("anomalous", "normal"), [(20, 80), (20, 0)])
def test_labels_reveal_anomalies_that_zero_shot_cannot_see(detector, anomalous, normal):
    known = some_of(HIDDEN, anomalous, normal)
    assert auroc_on_the_rest(detector, HIDDEN, known) < 0.6
    assert auroc_on_the_rest(detector.adapt(GRAPH, known), HIDDEN, known) > 0.9


@pytest.mark.parametrize(("anomalous", "normal"), [(1, 0), (5, 5), (20, 80), (0, 50)])
def test_labels_do_not_spoil_a_ranking_that_was_right(detector, anomalous, normal):
    known = some_of(PLANTED.labels, anomalous, normal)
    before = auroc_on_the_rest(detector, PLANTED.labels, known)
    assert before > 0.95
    assert auroc_on_the_rest(detector.adapt(GRAPH, known), PLANTED.labels, known) > before - 0.02


@pytest.mark.parametrize("node", np.flatnonzero(~PLANTED.labels)[:4].tolist())
def test_one_surprising_label_does_not_discard_the_ranking(detector, node):
    adapted = detector.adapt(GRAPH, {node: 1})
    assert auroc_on_the_rest(adapted, PLANTED.labels, [node]) > 0.95
    assert by_node(adapted, GRAPH)[node] > by_node(detector, GRAPH)[node]


def test_a_reason_names_the_column_that_the_trees_found_and_a_case_that_is_close_in_it(detector):
    known = some_of(HIDDEN, 20, 80)
    reasons = detector.adapt(GRAPH, known).score(GRAPH).set_index("node_id")["reason"]
    raised = reasons[np.setdiff1d(np.flatnonzero(HIDDEN), list(known))]
    assert raised.str.contains("in its 'feature 3'").mean() > 0.8
    cases = raised.str.extract(r"Resembles '(\d+)'")[0].dropna().astype(int)
    assert cases.nunique() > 8 and HIDDEN[cases].all()


def test_dismissing_some_false_alarms_marks_down_their_like(detector):
    x, merchants = GRAPH.x.copy(), np.flatnonzero(~PLANTED.labels)[:30]
    x[merchants] = 12 + 0.3 * x[merchants]
    graph = Graph(x=x, edge_index=GRAPH.edge_index)
    adapted = detector.adapt(graph, dict.fromkeys(merchants[:8], 0))
    before, after = (
        np.isin(d.score(graph)["node_id"][:60], merchants[8:]).sum() for d in (detector, adapted)
    )
    assert before >= 15 and after <= 3


def test_the_parts_still_add_up_and_the_first_detector_is_unchanged(detector):
    before = detector.score(GRAPH)
    scores = detector.adapt(GRAPH, some_of(HIDDEN, 5, 5)).score(GRAPH)
    assert list(scores) == [*before, "known_nodes"]
    parts = scores.loc[:, "reconstruction":]
    np.testing.assert_allclose(parts.sum(axis=1), scores["score"], atol=1e-9)
    assert_frame_equal(detector.score(GRAPH), before)


def test_the_order_of_nodes_and_the_form_of_the_labels_do_not_matter(detector):
    known, order = some_of(HIDDEN, 10, 20), np.random.default_rng(0).permutation(1000)
    table = pd.DataFrame({"node_id": order.argsort()[list(known)], "label": known.values()})[::-1]
    shuffled = subgraph(GRAPH, order)
    found = by_node(detector.adapt(shuffled, table), shuffled)
    assert (
        stats.spearmanr(found, by_node(detector.adapt(GRAPH, known), GRAPH)[order]).statistic > 0.99
    )


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({}, "at least one labelled node"),
        ({1000: 1}, "names node 1000"),
        ({-1: 1}, "names node -1"),
        ({"07": 1}, "names node '07'"),
        ({7: -1}, "node 7 has the label -1"),
        ({7: None}, "node 7 has the label None"),
        (pd.Series([0, 1], [7, 7]), "both anomalous and normal"),
        (pd.DataFrame({"id": [7], "y": [1]}), "columns node_id and label"),
        (dict.fromkeys(range(1000), 1), "nothing to rank"),
    ],
)
def test_bad_labels_are_explained(detector, labels, message):
    with pytest.raises(UserError, match=message):
        detector.adapt(GRAPH, labels)


def test_the_papers_model_says_that_it_cannot_learn():
    with pytest.raises(UserError, match="cannot learn from labels"):
        Detector.train([GRAPH], method="gadmore", settings=QUICK).adapt(GRAPH, {0: 1})


def test_reviewed_nodes_that_all_have_the_same_attributes_can_be_learned_from(detector):
    graph = Graph(x=np.eye(1000)[:, :1], edge_index=GRAPH.edge_index)
    ordinary = detector.score(graph)["node_id"][500:520]
    assert np.isfinite(by_node(detector.adapt(graph, dict.fromkeys(ordinary, 1)), graph)).all()


def test_a_graph_without_features_or_edges_adapts_to_finite_scores(detector):
    graph = Graph(x=np.zeros((5, 0)), edge_index=[])
    for labels in ({0: 1}, {0: 0}, {0: 1, 1: 0}):
        assert np.isfinite(by_node(detector.adapt(graph, labels), graph)).all()
