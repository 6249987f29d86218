import numpy as np
import pandas as pd

from data_contracts.records import Column
from gadmore_core import Detector, read_graph
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.features import Peers
from tests.support import planted_graph


def test_each_kind_of_column_becomes_numbers():
    nodes = pd.DataFrame(
        {
            "id": ["a", "b", "c"],
            "age": [30, None, 50],
            "country": ["US", "NA", "US"],
            "opened": ["2024-01-01", "2024-01-11", "2024-01-10"],
        }
    )
    graph = read_graph(pd.DataFrame({"source": ["a"], "target": ["unlisted"]}), nodes)
    (table,) = AnalysedGraph(graph).attributes
    assert table.listed.tolist() == [True, True, True, False]
    assert table.x.tolist() == [
        # age, no age, US, NA, days before the latest
        [30, 0, 1, 0, 10],
        [40, 1, 0, 1, 0],
        [50, 0, 1, 0, 1],
    ]


def test_a_matrix_scores_the_same_as_tables():
    for settings in ({}, {"num_features": 300, "words_per_node": 15}):
        graph = planted_graph(**settings).graph
        edges = pd.DataFrame(np.unique(np.sort(graph.edge_index, axis=0), axis=1).T)
        x = graph.x.toarray() if settings else graph.x
        nodes = pd.DataFrame(x).add_prefix("f").rename_axis("id").sample(frac=1, random_state=0)
        found, expected = map(Detector.pretrained().score, (read_graph(edges, nodes), graph))
        np.testing.assert_allclose(found["score"], expected["score"], atol=1e-3)
        assert found["node_id"][:20].tolist() == expected["node_id"][:20].tolist()


def test_peers_are_a_nodes_own_group_if_that_is_large_enough():
    codes = np.repeat([0, 1, 2, np.nan], [30, 20, 9, 12])
    peers = Peers(71, Column("type", "category", codes, ("big", "mid", "small")))
    typical = peers.typical(np.repeat([1.0, 5, 9, 9], [30, 20, 9, 12]))
    assert [typical(node) for node in (0, 30, 50, 70)] == [1, 5, 5, 5]
    assert [peers.compared(node, "4") for node in (0, 30, 50, 70)] == [
        "against 4 for a typical node of type big",
        "against 4 for a typical node of type mid",
        "against 4 for a typical node",
        "against 4 for a typical node",
    ]


def test_no_level_of_an_evenly_spread_category_stands_out():
    ids = np.arange(400)
    nodes = pd.DataFrame({"id": ids, "branch": [f"b{node % 37}" for node in ids]})
    nodes.loc[0, "branch"] = "rare"
    x = (
        AnalysedGraph(read_graph(pd.DataFrame({"from": ids, "to": ids[::-1]}), nodes))
        .attributes[0]
        .x
    )
    assert np.flatnonzero(x.any(axis=1)).tolist() == [0]


def test_a_full_matrix_fills_a_row_from_the_neighbours_or_else_the_table():
    edges = pd.DataFrame({"source": ["a", "b", "d"], "target": ["d", "d", "e"]})
    nodes = pd.DataFrame({"id": ["a", "b", "c"], "age": [20, 30, 70]})
    x = AnalysedGraph(read_graph(edges, nodes)).as_matrices().x
    assert x[:, 0].tolist() == [20, 30, 70, 25, 40]
