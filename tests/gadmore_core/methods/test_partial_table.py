"""A node table for only some nodes. Filled-in rows once made listed nodes look anomalous."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from data_contracts.records import Column, Records
from flows.cache import cached_preparation, load_prepared
from gadmore_core import Detector, Graph, read_graph
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS, load_model
from gadmore_core.scoring.practice import CommunitySettings, community_graph, plant
from tests.support import QUICK, by_node

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NUM_NODES = 4000
NO_FEATURES = np.empty((NUM_NODES, 0))
OF_ATTRIBUTES = ["reconstruction", "neighbours", "attributes"]
OF_LINKS = ["groups", "connectivity"]


def planted(**settings):
    rng = np.random.default_rng(0)
    graph = community_graph(CommunitySettings(num_nodes=NUM_NODES, **settings), rng)
    return plant(graph, ["rings", "bipartite_blocks", "stars"], 0.03, rng)


TASK = planted(num_features=8)
EDGES, NORMAL = TASK.graph.edge_index, ~TASK.labels
DEGREE = np.bincount(EDGES.ravel(), minlength=NUM_NODES)


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


def noise(width=4, seed=0):
    return np.random.default_rng([1, seed]).standard_normal((NUM_NODES, width))


def some_nodes(share, by_degree=False, seed=0):
    key = np.random.default_rng([2, seed]).gumbel(size=NUM_NODES) + 2 * by_degree * np.log1p(DEGREE)
    return key > np.quantile(key, 1 - share)


def with_table(table, listed, x=NO_FEATURES, edges=EDGES, **records):
    columns = tuple(
        Column(f"c{index}", "number", np.where(listed, values, np.nan))
        for index, values in enumerate(table.T)
    )
    return Graph(x=x, edge_index=edges, records=Records(node_columns=columns, **records))


def auroc(scores, labels):
    return detection_metrics(scores, labels)["auroc"]


def table_of(detector, graph):
    return detector.score(graph).set_index("node_id").sort_index()


@pytest.mark.parametrize("by_degree", [False, True])
@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize("share", [0.05, 0.5, 0.99])
def test_a_row_of_noise_neither_raises_nor_lowers_a_node(detector, share, width, by_degree):
    gains, gaps = [], []
    for seed in range(6 if share == 0.99 else 1):  # one draw's 40 unlisted nodes are too few
        listed, table = some_nodes(share, by_degree, seed), noise(width, seed)
        found, complete = (table_of(detector, with_table(table, rows)) for rows in (listed, True))
        assert auroc(found["score"], TASK.labels) > auroc(complete["score"], TASK.labels) - 0.01
        assert not found.loc[~listed, OF_ATTRIBUTES].to_numpy().any()
        gains.append(found.loc[listed & NORMAL, OF_ATTRIBUTES].sum(axis=1).mean())
        change = (found[OF_LINKS] - complete[OF_LINKS]).sum(axis=1)
        gaps.append(change[listed & NORMAL].mean() - change[~listed & NORMAL].mean())
    assert abs(np.mean(gains)) < 0.05
    assert abs(np.mean(gaps)) < 0.05


def test_neighbours_without_rows_neither_raise_nor_lower_a_node(detector):
    listed = some_nodes(0.5)
    links = AnalysedGraph(TASK.graph).adjacency
    share = links @ listed / np.maximum(links.sum(axis=1), 1)
    partial, complete = (by_node(detector, with_table(noise(), rows)) for rows in (listed, True))
    for nodes in (listed & NORMAL & (DEGREE > 1), ~listed & NORMAL & (DEGREE > 1)):
        assert abs(np.corrcoef(share[nodes], (partial - complete)[nodes])[0, 1]) < 0.06


def test_listed_nodes_get_the_attribute_signals_that_they_would_get_alone():
    method, listed = load_model(BUNDLED_WEIGHTS), some_nodes(0.5)
    edges = (listed.cumsum() - 1)[EDGES[:, listed[EDGES].all(axis=0)]]
    graphs = with_table(TASK.graph.x, listed), Graph(x=TASK.graph.x[listed], edge_index=edges)
    found, alone = (method.prepare(AnalysedGraph(graph)) for graph in graphs)
    links = AnalysedGraph(TASK.graph).adjacency
    compared = (links @ listed / np.maximum(links.sum(axis=1), 1))[listed]
    shares = dict.fromkeys(("magnitude", "rare_values", "extreme_value"), 1)
    for name, share in (
        shares | {"unlike_neighbours": compared, "unlike_in_detail": compared}
    ).items():
        expected = share * alone.columns[name]
        np.testing.assert_allclose(found.columns[name][listed], expected, atol=1e-3)
    np.testing.assert_allclose(found.matrices["aligned.hops"], alone.matrices["aligned.hops"])
    np.testing.assert_allclose(found.matrices["traits"][:3], alone.matrices["traits"][:3], atol=0.1)


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_alike_neighbours_do_not_make_the_groups_of_unlisted_nodes_stand_out(detector, share):
    task, listed = planted(num_features=8, num_communities=100, mean_degree=10), some_nodes(share)
    graph = with_table(task.graph.x, listed, edges=task.graph.edge_index)
    assert auroc(table_of(detector, graph)["groups"].to_numpy(), listed) == pytest.approx(
        0.5, abs=0.07
    )


@pytest.mark.parametrize("x", [NO_FEATURES, TASK.graph.x], ids=["table", "table and matrix"])
@pytest.mark.parametrize("share", [0.05, 0.5, 0.99])
def test_outliers_among_the_listed_nodes_are_found_and_named(detector, share, x):
    listed, table = some_nodes(share), noise() + 100
    odd = np.flatnonzero(listed & NORMAL)[:5]
    table[odd] = 140
    found = table_of(detector, with_table(table, listed, x))
    assert found["percentile"][odd].min() > 98
    assert found["reason"][odd].str.contains(r"c\d = 140, against (?:99|100)").all()


@pytest.mark.parametrize(
    "features", [{"num_features": 8}, {"num_features": 300, "words_per_node": 15}], ids=str
)
@pytest.mark.parametrize("share", [0.05, 0.5, 0.99])
def test_a_matrix_graph_keeps_its_scores_where_its_table_has_no_rows(detector, share, features):
    graph, listed = planted(**features).graph, some_nodes(share)
    found = by_node(detector, with_table(noise(), listed, graph.x, graph.edge_index))
    change = found - by_node(detector, graph)
    assert np.abs(change[~listed]).max() < 1e-6
    assert abs(change[listed].mean()) < 0.1


def phrases_of(detector, graph, signal, nodes):
    """A reason names only the largest parts of a score, and this asks for one signal's words."""
    return detector.examine(graph).assessment.evidence.signals[signal].phrases(np.array(nodes))


def two_sided_graph():
    """All but the first ten buyers resemble the others in their town. Shops have no rows."""
    rng = np.random.default_rng(0)
    town = np.arange(1000) % 10
    buyer = np.arange(1000).repeat(4)
    edges = pd.DataFrame(
        {"buyer": buyer, "shop": 1000 + 20 * town[buyer] + rng.integers(20, size=4000)}
    )
    town[:10] += 1
    traits = town[:, None] % 2 + rng.normal(0, 0.1, (1000, 6))
    return read_graph(edges, pd.DataFrame(traits).add_prefix("c").rename_axis("id").reset_index())


def test_a_table_for_one_side_is_compared_across_the_other(detector):
    found = table_of(detector, two_sided_graph())
    assert set(found["neighbours"].nlargest(10).index) == set(range(10))
    phrases = phrases_of(detector, two_sided_graph(), "unlike_second_neighbours", range(10))
    assert phrases == ["is unlike the nodes that share its neighbours"] * 10
    assert not found.loc[1000:, OF_ATTRIBUTES].to_numpy().any()


def test_peers_without_rows_do_not_shift_their_group(detector):
    group = np.arange(NUM_NODES) % 2
    listed, peers = some_nodes(0.3), Column("type", "category", group * 1.0, ("shop", "person"))
    table = noise() * np.where(group, 1, 50)[:, None]
    found = table_of(detector, with_table(table, listed, peer_group=peers))
    assert not found.loc[~listed, OF_ATTRIBUTES].to_numpy().any()
    assert auroc(found["score"].to_numpy()[listed], group[listed] == 0) == pytest.approx(
        0.5, abs=0.05
    )


@pytest.mark.parametrize("x", [NO_FEATURES, TASK.graph.x], ids=["table", "table and matrix"])
def test_no_reason_blames_a_missing_row(detector, x):
    listed = some_nodes(0.99)
    found = detector.score(with_table(noise(), listed, x), top=NUM_NODES).set_index("node_id")
    assert not found["reason"][np.flatnonzero(~listed)].str.contains(r"table|\bc\d").any()


def test_the_figures_in_reasons_count_only_listed_nodes(detector):
    # Node 0 has six neighbours, of which three have rows, and is the only one of 200 in Peru.
    chain = np.arange(1, 999)
    edges = pd.DataFrame(
        {"source": [0] * 6 + [*chain], "target": [1, 2, 3, 500, 600, 700, *chain + 1]}
    )
    country = ["Peru"] + ["Chile"] * 99 + ["Cuba"] * 100
    nodes = pd.DataFrame({"id": range(200), "country": country})
    graph = read_graph(edges, nodes)
    assert "as do 0.5% of listed nodes" in phrases_of(detector, graph, "rare_values", [0])[0]
    assert "unlike 3 of 3 listed neighbours" in table_of(detector, graph)["reason"][0]


def test_a_partial_table_of_words_is_described_by_its_rows(detector):
    graph, listed = planted(num_features=300, words_per_node=15).graph, some_nodes(0.2)
    words, odd = graph.x.toarray(), np.flatnonzero(listed)[0]
    words[odd] = np.arange(300) % 2
    typical = np.sort(words[listed].sum(axis=1))[(listed.sum() - 1) // 2]
    reason = table_of(detector, with_table(words, listed, edges=graph.edge_index))["reason"][odd]
    assert f"150 features set, against {typical:.0f} " in reason


def test_labels_teach_an_attribute_that_few_nodes_have(detector):
    listed, table = some_nodes(0.2), noise()
    wanted = listed & (table[:, 0] > 0.3) & (table[:, 0] < 0.9)
    shown = [*np.flatnonzero(wanted)[:15], *np.flatnonzero(listed & ~wanted)[:40]]
    graph = with_table(table, listed)
    scores = by_node(detector.adapt(graph, {node: int(wanted[node]) for node in shown}), graph)
    listed[shown] = False
    assert auroc(scores[listed], wanted[listed]) > 0.85


@pytest.mark.parametrize("x", [NO_FEATURES, TASK.graph.x], ids=["table", "table and matrix"])
@pytest.mark.parametrize("count", [1, 2, NUM_NODES - 1])
def test_a_table_of_any_length_gives_finite_scores(detector, count, x):
    graph = with_table(noise(), np.arange(NUM_NODES) < count, x)
    found = detector.adapt(graph, {0: 1, 5: 0}).score(graph)
    assert np.isfinite(found["score"]).all()
    np.testing.assert_allclose(
        found.loc[:, "reconstruction":].sum(axis=1), found["score"], atol=1e-9
    )


def test_the_order_of_the_nodes_does_not_matter(detector):
    listed, order = some_nodes(0.5), np.random.default_rng(0).permutation(NUM_NODES)
    shuffled = with_table(TASK.graph.x[order], listed[order], edges=order.argsort()[EDGES])
    expected = by_node(detector, with_table(TASK.graph.x, listed))[order]
    np.testing.assert_allclose(by_node(detector, shuffled), expected, atol=2e-3)


def test_a_table_whose_nodes_are_never_linked_to_each_other_is_scored(detector):
    """No node then has a reconstruction error, which once raised an IndexError."""
    edges = pd.DataFrame({"firm": list("abcd"), "tender": list("wxyz")})
    graph = read_graph(edges, pd.DataFrame({"id": list("abcd"), "capital": [1, 2, 3, 90]}))
    assert np.isfinite(by_node(detector, graph)).all()


def test_a_cached_preparation_scores_the_same(detector):
    method, graph = load_model(BUNDLED_WEIGHTS), with_table(noise(), some_nodes(0.5), TASK.graph.x)
    in_memory = SimpleNamespace(recipe={}, read=lambda: graph)
    prepared = load_prepared(cached_preparation(in_memory, method))
    np.testing.assert_allclose(
        method.assess(AnalysedGraph(graph), prepared=prepared).scores, by_node(detector, graph)
    )


def test_graphs_with_partial_tables_can_be_trained_on():
    sources = [two_sided_graph(), with_table(TASK.graph.x, some_nodes(0.5))]
    brief = {"num_tasks": 8, "router.steps": 20, "reconstruction.training.epochs": 2}
    assert np.isfinite(by_node(Detector.train(sources, settings=brief), sources[1])).all()


@pytest.mark.parametrize("method", ["gadmore", "isolation-forest"])
@pytest.mark.parametrize("share", [0.05, 0.5])
def test_methods_that_take_a_full_matrix_do_not_rank_by_having_a_row(method, share):
    listed, settings = some_nodes(share), QUICK if method == "gadmore" else None
    detector = Detector.train([TASK.graph], method=method, settings=settings)
    scores = by_node(detector, with_table(noise(), listed))
    assert auroc(scores, listed) == pytest.approx(0.5, abs=0.1)


def test_a_method_that_ignores_features_ignores_the_table():
    detector = Detector.train([TASK.graph], method="degree")
    graph = with_table(noise(), some_nodes(0.5, by_degree=True))
    np.testing.assert_array_equal(by_node(detector, graph), by_node(detector, TASK.graph))
