"""Which column is what, and how the two tables are joined."""

import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError, UserError
from gadmore_core.reading import read_graph

EDGES = pd.DataFrame({"source": ["007", "12", "9"], "target": ["12", "9", "007"]})
IDS = [f"n{number}" for number in range(30)]
CHAIN = pd.DataFrame({"source": IDS[1:], "target": IDS[:-1]})


def pairs_in(graph):
    return [tuple(graph.node_ids[edge]) for edge in graph.edge_index.T]


def features_of(**columns):
    graph = read_graph(CHAIN, nodes=pd.DataFrame({"id": IDS} | columns))
    return [column.name for column in graph.records.node_columns], graph.audit


@pytest.mark.parametrize(
    "header",
    [
        "source,target",
        "FROM,TO",
        "Sender ID,Receiver ID",
        "src_ip,dst_ip",
        "nameOrig,nameDest",
        "FROMNODEID,TONODEID",
        "payer,payee",
        "calling_number,called_number",
        "id.orig_h,id.resp_h",
        "node1,node2",
        "user_id,product_id",
        "customer,merchant",
    ],
)
def test_usual_names_are_recognised_in_any_order_among_other_columns(header):
    source, target = header.split(",")
    table = pd.DataFrame(
        {"txn_id": [1], "to_bank": ["x"], target: ["b"], "from_bank": ["y"], source: ["a"]}
    )
    assert pairs_in(read_graph(table)) == [("a", "b")]


@pytest.mark.parametrize("names", [["source", "target", "from", "to"], ["p", "q", "r", "s"]])
def test_real_ambiguity_lists_the_columns_and_flags_settle_it(names):
    table = pd.DataFrame([["a", "b", "c", "d"]], columns=names)
    with pytest.raises(InvalidDataError, match=f"--source.*The columns are {', '.join(names)}"):
        read_graph(table)
    assert pairs_in(read_graph(table, source=names[3].upper(), target=names[0])) == [("d", "a")]


def test_ids_come_back_as_given(write):
    odd = ["007", "7", "7.0", "NA", "nullah", "1e3", "Ann", "ann", "a,b", "12345678901234567890123"]
    table = pd.DataFrame({"source": odd, "target": odd[::-1]})
    assert set(read_graph(write("e.csv", table.to_csv(index=False))).node_ids) == set(odd)
    numbers = pd.DataFrame({"source": [2**62 + 1], "target": [-5]})
    assert list(read_graph(numbers).node_ids) == [-5, 2**62 + 1]


def test_whole_numbers_that_pandas_made_fractions_still_match(write):
    table = pd.DataFrame({"source": [1, 2, 3], "target": [2, 1, None]})
    for given in (table, write("e.csv", table.to_csv(index=False))):
        graph = read_graph(given)
        assert graph.num_nodes == 2
        assert graph.audit.rows[0].left_out["with totals or a footer"] == 1


def test_the_id_column_is_the_one_that_matches_and_the_rest_are_counted():
    nodes = pd.DataFrame({"id": [1, 2, 3], "acct": ["12", "007", "55"], "age": [30, 40, 50]})
    graph = read_graph(EDGES, nodes=nodes)
    assert list(graph.node_ids) == ["9", "12", "55", "007"]
    np.testing.assert_array_equal(graph.records.node_columns[0].values, [np.nan, 30, 50, 40])
    assert graph.audit.unmatched[0].startswith("1 id only in the edges, such as '9', and 1 only in")


def test_ids_may_be_an_index_or_the_row_numbers():
    edges = pd.DataFrame({"source": [0, 2], "target": [1, 0]})
    ages = pd.DataFrame({"age": [30.5, 40, 50]})
    for nodes in (ages, ages[::-1], ages[::-1].rename_axis("person")):
        (age,) = read_graph(edges, nodes=nodes).records.node_columns
        assert age.values.tolist() == [30.5, 40, 50]


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ({"id": ["a", "b", "c"]}, "column id: it shares 0 of its 3 ids with the edges"),
        ({"id": ["7", "12", "9"]}, "only without leading zeros.* '7' and '007'"),
        ({"id": ["007", "12", "007"]}, "column id, row 2: the id '007' is a duplicate of row 0"),
        ({"p": ["007", "12", "9"], "q": ["9", "007", "12"]}, "p, q could each be the id"),
    ],
)
def test_tables_that_do_not_fit_together_are_an_error(nodes, message):
    with pytest.raises(InvalidDataError, match=message):
        read_graph(EDGES, nodes=pd.DataFrame(nodes))


def test_ids_that_a_spreadsheet_rounded_are_an_error(write):
    with pytest.raises(InvalidDataError, match=r"column to, row 3: the id '4.11111E\+15'"):
        read_graph(write("e.csv", "from,to\na,b\na,4.11111E+15\n"))


def test_users_and_products_with_the_same_number_are_never_merged():
    table = pd.DataFrame({"user": [1, 2], "item": [2, 2]})
    with pytest.raises(InvalidDataError, match="share 1 id; add --bipartite"):
        read_graph(table)
    graph = read_graph(table, pd.DataFrame({"item": [2], "price": [9.5]}), bipartite=True)
    assert pairs_in(graph) == [("user:1", "item:2"), ("user:2", "item:2")]


@pytest.mark.parametrize(
    "name", ["label", "y", "Class", "isFraud", "IS_ANOMALY", "fraud_score", "y_true", "is_legit"]
)
def test_a_label_column_is_left_out_and_the_audit_says_so(name):
    used, audit = features_of(**{name: [0, 1] * 15, "age": [30, 40, 50] * 10})
    assert used == ["age"]
    assert audit.ignored[0].startswith(f"{name}: labels")


def test_identifiers_and_verdicts_are_left_out_by_their_values():
    used, audit = features_of(
        email=[f"{name}@example.org" for name in IDS],
        card=[4_000_000_000_000_000 + 977 * number for number in range(30)],
        position=range(30),
        branch_id=[1, 2] * 15,
        status=["ok", "fraud"] * 15,
        income=[20_000 + 977 * number for number in range(30)],
        y=np.linspace(0, 1, 30),
    )
    assert used == ["income", "y"]
    assert "branch_id, card, email, position: identifiers" in str(audit)


def test_columns_can_be_excluded_and_included_but_must_exist():
    nodes = pd.DataFrame({"id": IDS, "Age": 30, "branch_id": [1, 2] * 15})
    (branch,) = read_graph(CHAIN, nodes, exclude="age", include=["branch_id"]).records.node_columns
    assert branch.levels == ("1", "2")
    for option in ("exclude", "peer_group", "node_id", "amount"):
        with pytest.raises(UserError, match="there is no column 'aeg'"):
            read_graph(CHAIN, nodes, **{option: "aeg"})


def test_an_edge_tables_amount_time_and_categories_are_found():
    table = EDGES.assign(
        fee=[0.1, 0.2, 0.3],
        Amount=[5, 6, 7],
        Date=["31.01.2024"] * 3,
        Time=["00:01", "01:00", "1:00 PM"],
        channel=["a", "b", "a"],
        is_fraud=[0, 1, 0],
    )
    records = read_graph(table).records
    assert records.amount.name == "Amount"
    assert (records.time.values - 1706659200).tolist() == [60, 3600, 46800]
    assert [column.name for column in records.other_edge_columns] == ["channel"]


@pytest.mark.parametrize(
    ("pairs", "directed", "num_edges"),
    [
        ([(1, 2), (2, 3), (3, 1)], True, 3),
        ([(node, node + 1) for node in range(20)], False, 20),
        ([(1, 2), (2, 3), (1, 3)], True, 3),
        ([(1, 2), (2, 1), (3, 2), (2, 3)], False, 2),
        ([(1, 8), (2, 9), (1, 9)], True, 3),
    ],
)
def test_the_ways_of_saving_an_undirected_graph_give_no_direction(pairs, directed, num_edges):
    assert read_graph(pd.DataFrame(pairs), directed=True).records.directed
    graph = read_graph(pd.DataFrame(pairs))
    assert (graph.records.directed, graph.num_edges) == (directed, num_edges)


def test_a_column_of_vectors_becomes_a_column_for_each_entry():
    assert features_of(v=[[0.5, 1.5]] * 30)[0] == ["v[0]", "v[1]"]


@pytest.mark.parametrize(
    "columns",
    [
        {"debit": 5, "credit": 6, "account": "a", "counterparty": "b"},
        {"start": "2024-01-01", "end": "2024-01-02", "person": "a", "contact": "b"},
        {"origin": "US", "destination": "DE", "payer_acct": "a", "payee_acct": "b"},
    ],
)
def test_amounts_dates_and_places_are_not_taken_for_the_ends(columns):
    assert pairs_in(read_graph(pd.DataFrame([columns]))) == [("a", "b")]


def test_columns_with_unknown_names_are_the_ends_if_they_share_their_values():
    table = pd.DataFrame({"art": "x", "von": IDS[1:], "an": IDS[:-1]})
    assert pairs_in(read_graph(table)) == pairs_in(read_graph(CHAIN))


def test_payments_that_balance_by_chance_keep_their_direction():
    there = pd.DataFrame({"from": ["a", "b", "c"], "to": ["b", "c", "a"], "amount": 10})
    back = there.assign(**{"from": there["to"], "to": there["from"], "amount": 20})
    assert read_graph(pd.concat([there, back])).num_edges == 6


@pytest.mark.parametrize("word", ["NA", "NULL", r"\N"])
def test_a_word_for_nothing_among_numbers_is_no_node(write, word):
    assert read_graph(write("e.csv", f"from,to\n1,2\n2,{word}\n2,3\n")).num_nodes == 3


def test_what_pandas_saves_by_default_keeps_each_node_with_its_features(write):
    edges = write("e.csv", "from,to\n1,2\n2,3\n3,1\n")
    people = pd.DataFrame({"person": [1, 2, 3], "age": [20, 30, 40]})
    matrix = pd.DataFrame([[0.5, 10], [0.5, 20], [0.5, 30], [0.5, 40]])
    for text in (people.to_csv(), matrix.to_csv(), matrix.to_csv(index=False)):
        graph = read_graph(edges, write("n.csv", text))
        assert graph.records.node_columns[-1].values[graph.node_ids.get_loc("2")] == 30


def test_pandas_own_column_types_are_features():
    used, _ = features_of(
        band=pd.cut(np.arange(30), 3),
        month=pd.period_range("2024-01", periods=30, freq="M"),
        seen=pd.arrays.SparseArray([0, 1.5] * 15),
    )
    assert used == ["band", "month", "seen"]


def test_measures_with_suggestive_names_stay_features():
    numbers = 100_000_000 + 977 * np.arange(30)
    names = ["balance_sar", "chargeback_count", "followers_num", "revenue"]
    assert features_of(**dict.fromkeys(names, numbers))[0] == names


def test_a_column_that_cannot_play_its_role_is_an_error():
    table = CHAIN.assign(time=[f"{day} Mai 2024" for day in range(29)])
    for options, role in (({}, "time"), ({"amount": "time"}, "amount")):
        with pytest.raises(InvalidDataError, match=f"column time: .* cannot be read as the {role}"):
            read_graph(table, **options)
