import networkx as nx
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.reading import read_graph


def network(kind):
    graph = kind()
    graph.add_nodes_from([("007", {"age": 30, "label": 1}), ("b", {"age": 40}), ("alone", {})])
    graph.add_weighted_edges_from([("007", "b", 2.5), ("b", "c", 1.0), ("c", "007", 4.0)])
    return graph


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
def test_a_networkx_graph_and_its_graphml_file_agree(tmp_path, kind):
    nx.write_graphml(network(kind), tmp_path / "g.graphml")
    graph = read_graph(network(kind))
    assert graph.same_as(read_graph(tmp_path / "g.graphml"))
    assert list(graph.node_ids) == ["b", "c", "007", "alone"]
    assert [column.name for column in graph.records.node_columns] == ["age"]
    assert sorted(graph.records.amount.values) == [1, 2.5, 4]
    assert graph.records.directed == (kind is not nx.Graph)


def test_any_python_objects_come_back_as_ids():
    graph = nx.Graph([((0, 1), 1), (1, "1"), ("1", 2.5)])
    assert set(read_graph(graph).node_ids) == set(graph)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<graph><node id="a"/><node id="a"/></graph>', "the id 'a' is a duplicate"),
        ("<graph/><graph/>", "must hold one graph"),
        ('<graph><node id="a"/', "cannot be read as GraphML"),
    ],
)
def test_a_broken_graphml_file_is_explained(write, body, message):
    with pytest.raises(InvalidDataError, match=f"g.graphml.*{message}"):
        read_graph(write("g.graphml", f"<graphml>{body}</graphml>"))


def test_graphml_cannot_pull_in_another_file(write):
    secret = write("secret.txt", "hidden")
    entity = f'<!DOCTYPE g [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    body = '<graphml><graph><node id="a"><data key="k">&x;</data></node></graph></graphml>'
    with pytest.raises(InvalidDataError, match="undefined entity"):
        read_graph(write("g.graphml", entity + body))


def test_how_a_graph_is_drawn_is_no_feature(tmp_path):
    graph = nx.path_graph(["a", "b", "c"])
    for number, node in enumerate(graph):
        graph.nodes[node].update(
            dict.fromkeys(["x", "y", "r", "g", "b", "size", "age"], number + 0.5)
        )
    nx.write_graphml(graph, tmp_path / "g.graphml")
    for options, used in (({}, ["age"]), ({"include": "size"}, ["age", "size"])):
        columns = read_graph(tmp_path / "g.graphml", **options).records.node_columns
        assert [column.name for column in columns] == used


def test_an_attribute_can_be_the_nodes_id(tmp_path):
    graph = nx.DiGraph([("n0", "n1")])
    nx.set_node_attributes(graph, {"n0": "zoe", "n1": "ann"}, "name")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    for given in (graph, tmp_path / "g.graphml"):
        events = read_graph(given, node_id="name").events()
        assert events[["source", "target"]].to_numpy().tolist() == [["zoe", "ann"]]
    with pytest.raises(InvalidDataError, match="there is no column 'nmae'"):
        read_graph(graph, node_id="nmae")
