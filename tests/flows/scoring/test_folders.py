import os

import pytest

from data_contracts.errors import UserError
from flows.batch.outputs import output_folder
from flows.scoring.folders import checked_options, graphs_at


def found(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return graphs_at(folder)


@pytest.mark.parametrize(
    ("edges", "nodes"),
    [
        ("march.csv", "march.nodes.csv"),
        ("March.CSV.gz", "march_Nodes.xlsx"),
        ("2024.03-edges.parquet", "2024.03 - nodes.tsv"),
        ("bank/edges.csv", "bank/nodes.csv"),
        ("g.pt.zip", "g.nodes.csv"),
    ],
)
def test_a_node_table_joins_the_graph_of_its_name(tmp_path, edges, nodes):
    [graph] = found(tmp_path, edges, nodes, ".DS_Store", "~$open.xlsx", "README.md")
    assert (graph.name, graph.nodes, graph.problem) == (edges, tmp_path / nodes, None)
    assert graphs_at(tmp_path / edges)[0].nodes == tmp_path / nodes


def test_a_single_file_takes_its_own_tables_and_ignores_the_rest_of_its_folder(tmp_path):
    others = ("march.npz", "april.nodes.csv", "old/march.nodes.csv", os.fsdecode(b"caf\xe9.csv"))
    in_folder = found(tmp_path, "march.csv", "march.nodes.csv", "march.labels.csv", *others)
    [graph] = graphs_at(tmp_path / "march.csv")
    assert (graph.nodes, graph.labels) == (
        tmp_path / "march.nodes.csv",
        tmp_path / "march.labels.csv",
    )
    assert graph in in_folder


@pytest.mark.parametrize("name", [".hidden.csv", "links.nodes.csv"])
def test_a_file_that_is_named_is_a_graph_whatever_it_is_called(tmp_path, name):
    found(tmp_path, name)
    [graph] = graphs_at(tmp_path / name)
    assert (graph.path, graph.nodes, graph.problem) == (tmp_path / name, None, None)


def test_a_word_that_only_ends_in_nodes_names_a_graph(tmp_path):
    graphs = found(tmp_path, "a.csv", "anodes.csv", "b/a.nodes.csv", "b/a.npz", "data.json")
    assert [(one.name, bool(one.nodes)) for one in graphs] == [
        ("a.csv", False),
        ("anodes.csv", False),
        ("b/a.npz", True),
        ("data.json", False),
    ]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["april.nodes.csv"], "no graph beside it"),
        (["a.csv", "a.nodes.csv", "a.nodes.xlsx"], "not clear which"),
    ],
)
def test_a_stray_or_doubled_node_table_is_an_error(tmp_path, names, message):
    [graph] = found(tmp_path, *names)
    with pytest.raises(UserError, match=message):
        graph.read({})


def test_a_doubled_node_table_is_an_error_for_a_single_file_too(tmp_path):
    in_folder = found(tmp_path, "a.csv", "a.nodes.csv", "a.nodes.xlsx")
    assert graphs_at(tmp_path / "a.csv") == in_folder


def test_a_link_back_to_the_folder_is_not_followed(tmp_path):
    (tmp_path / "again").symlink_to(tmp_path)
    assert [graph.name for graph in found(tmp_path, "a.csv")] == ["a.csv"]


def test_options_are_checked_and_defaults_dropped():
    assert checked_options({"peer-group": "kind", "exclude": [], "encoding": "utf-8"}) == {
        "peer_group": "kind"
    }
    with pytest.raises(UserError, match="no option sender"):
        checked_options({"sender": "a"})


def test_an_entry_that_cannot_be_used_is_one_error_among_the_graphs(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    odd, good, loop = found(
        tmp_path, os.fsdecode(b"caf\xe9.csv"), "good.csv", "good.csv.scores.csv"
    )
    assert (odd.name, good.name, len(good.digests())) == ("caf\\xe9.csv", "good.csv", 1)
    for graph, message in ((odd, "not UTF-8"), (loop, "symbolic links")):
        with pytest.raises(UserError, match=message):
            graph.digests()


def test_a_marked_folder_of_parts_is_one_graph_among_the_others(tmp_path):
    tables = [
        "hive/day=1/0.csv",
        "hive/day=2/0.csv",
        "may.parquet/0.parquet",
        "may.parquet/1.parquet",
    ]
    tables += ["spark/_SUCCESS", "spark/0.csv", "spark/1.csv", "spark.nodes.csv"]
    others = ["banks/id=1/edges.csv", "banks/id=1/nodes.csv", "plain/a.db", "plain/a.db-wal"]
    graphs = {one.name: one.nodes for one in found(tmp_path, *tables, *others)}
    assert graphs == {
        "banks/id=1/edges.csv": tmp_path / "banks/id=1/nodes.csv",
        "hive": None,
        "may.parquet": None,
        "plain/a.db": None,
        "spark": tmp_path / "spark.nodes.csv",
    }
    assert [one.nodes for one in graphs_at(tmp_path / "spark")] == [graphs["spark"]]
    assert [one.name for one in graphs_at(tmp_path / "plain/*.db")] == ["plain-db"]


def test_a_digest_follows_all_that_the_cells_depend_on_and_nothing_else(tmp_path, write):
    def digest(name):
        return tuple(graphs_at(tmp_path / name)[0].digests())

    found(tmp_path, "t/day=1/0.csv", "bank.db")
    seen = [digest("t"), digest("bank.db"), digest("bank.db/paid"), digest("bank.db/refunded")]
    write("t/_SUCCESS", "")
    (tmp_path / "t/day=1/0.csv").rename(tmp_path / "t/day=1/1.csv")
    assert digest("t") == seen[0]
    for name in ("t/day=1/1.csv", "t/day=1/2.csv"):
        write(name, "a,b\n")
        seen.append(digest("t"))
    (tmp_path / "t/day=1").rename(tmp_path / "t/day=2")
    write("bank.db-wal", "new rows")
    seen += [digest("t"), digest("bank.db")]
    assert len(set(seen)) == len(seen)


def test_results_may_lie_among_graphs_but_not_among_parts(tmp_path):
    graphs = found(tmp_path, "a.csv", "spark/_SUCCESS", "spark/0.csv")
    assert output_folder(tmp_path, graphs) == tmp_path
    with pytest.raises(UserError, match="would become parts of"):
        output_folder(tmp_path / "spark/scores", graphs)
    assert not (tmp_path / "spark/scores").exists()
