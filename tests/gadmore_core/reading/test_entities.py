"""Tables without edges, whose entities are linked by the values that they share."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from data_contracts.errors import UserError
from data_contracts.records import NOBODY
from data_contracts.spelling import cell
from gadmore_core.reading import read_graph
from gadmore_core.serving import graph_of_request

LOGINS = """\
User,Device,IP,time,amount,status,country,channel,is_fraud
ann,007,10.0.0.1,2024-03-01 09:00,5.50,settled,DE,web,0
ann,007,0.0.0.0,2024-03-02 09:00,6.50,settled,DE,app,0
bob,007,unknown,2024-03-03 09:00,7.50,declined,FR,web,1
cat,7,10.0.0.1,2024-03-04 09:00,8.50,settled,DE,web,0
dan,10.0.0.1,0.0.0.0,2024-03-05 09:00,9.50,settled,FR,web,0
dan,,n/a,2024-03-06 09:00,1.50,settled,FR,app,0
,007,10.0.0.1,2024-03-07 09:00,2.50,settled,FR,app,0
Total,,,,41.50,,,,
"""
BY_DEVICE = {"entity": "user", "link": ["device"]}
BY_BOTH = {"entity": "user", "link": ["device", "ip"]}


def pairs_in(graph):
    return [tuple(graph.node_ids[pair]) for pair in graph.edge_index.T]


def cells_of(columns):
    return {column.name: [cell(column, value) for value in column.values] for column in columns}


def read_columns(options=BY_DEVICE, **columns):
    return read_graph(pd.DataFrame(columns), **options)


@pytest.fixture
def logins(write):
    return write("logins.csv", LOGINS)


def test_the_entities_are_the_nodes_and_each_row_is_an_event(logins):
    graph = read_graph(logins, **BY_BOTH)
    records = graph.records
    assert list(graph.node_ids) == ["ann", "bob", "cat", "dan"]
    assert pairs_in(graph) == [("ann", "bob"), ("ann", "cat")]
    assert records.ends.tolist() == [[0, 0, 1, 2, 3, 3], [NOBODY] * 6]
    assert records.directed and records.end_nouns[0] == "User"
    assert cells_of(records.identifiers) == {
        "Device": ["007", "007", "007", "7", "10.0.0.1", "empty"],
        "IP": ["10.0.0.1", "empty", "empty", "10.0.0.1", "empty", "empty"],
    }
    assert records.identifiers[0].levels == ("007", "7", "10.0.0.1")
    assert cells_of(records.node_columns) == {"country": ["DE", "FR", "DE", "FR"]}
    assert list(cells_of(records.other_edge_columns)) == ["channel"]
    assert list(cells_of(records.edge_columns))[:5] == ["amount", "time", "status", "Device", "IP"]
    assert graph.events()["completed"].tolist() == [True, True, False, True, True, True]
    assert records.are_links(slice(None)).tolist() == [True] * 4 + [False] * 2
    assert cells_of(records.take_events(np.array([3, 5])).identifiers)["Device"] == ["7", "empty"]


def test_the_audit_counts_the_entities_and_the_values(logins):
    assert read_graph(logins, **BY_BOTH).audit.read == [
        "logins.csv: 8 rows of 9 columns; 6 used, 1 with totals or a footer, 1 naming nobody",
        "User: 4 entities",
        "Device: 3 distinct values, 1 shared; the most common is '007', with 2 entities",
        "IP: 1 distinct value, 1 shared; the most common is '10.0.0.1', with 2 entities",
        "a graph of 4 nodes and 2 edges",
    ]


def test_placeholders_can_be_added_or_taken_as_written(logins):
    assert pairs_in(read_graph(logins, **BY_BOTH, placeholders="007")) == [("ann", "cat")]
    assert ("ann", "dan") in pairs_in(read_graph(logins, **BY_BOTH, exact_ids=True))


@pytest.mark.parametrize(
    ("devices", "level"),
    [(["A@x.org", "a@X.org", "b"], "a@x.org"), (["17.0", "17.0", None], "17"), ([5, 5, 6], "5")],
)
def test_values_are_spelled_as_ids_are(devices, level):
    graph = read_columns(user=list("abc"), device=devices)
    assert pairs_in(graph) == [("a", "b")] and graph.records.identifiers[0].levels[0] == level


@pytest.mark.parametrize(("sharers", "num_edges"), [(1, 0), (12, 66), (13, 0)])
def test_only_a_value_of_at_most_twelve_entities_makes_edges(sharers, num_edges):
    graph = read_columns(user=np.arange(sharers).repeat(3), device="D1")
    assert (graph.num_nodes, graph.num_edges) == (sharers, num_edges)


@pytest.mark.parametrize("seed", range(4))
def test_the_edges_are_the_pairs_that_share_a_rare_value_in_any_order_of_rows(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"user": rng.integers(80, size=300)})
    for name in BY_BOTH["link"]:
        values = pd.Series(rng.geometric(0.06, len(table))).map("v{}".format)
        table[name] = values.mask(rng.random(len(table)) < 0.1)
    groups = (users for name in BY_BOTH["link"] for _, users in table.groupby(name)["user"])
    groups = [sorted(set(users)) for users in groups]
    expected = {pair for users in groups if len(users) <= 12 for pair in combinations(users, 2)}
    assert max(map(len, groups)) > 12
    for rows in (table, table.iloc[rng.permutation(len(table))].reset_index(drop=True)):
        graph = read_graph(rows, **BY_BOTH)
        assert pairs_in(graph) == sorted(expected)
        assert cells_of(graph.records.identifiers) == rows.iloc[:, 1:].fillna("empty").to_dict(
            "list"
        )


def test_graphs_differ_if_only_a_value_that_links_nobody_does():
    one, same, other = (
        read_columns(user=list("abc"), device=["x", "x", last]) for last in ("y", "y", None)
    )
    assert one.same_as(same) and not one.same_as(other)


def test_with_one_row_each_the_other_columns_describe_the_nodes():
    records = read_columns(
        user=["b", "a"],
        device="D1",
        age=[31, 45],
        dob=["1993-01-05", "1979-02-06"],
        signup_date=["2024-03-01", "2024-03-02"],
    ).records
    assert cells_of(records.node_columns) == {
        "age": ["45", "31"],
        "dob": ["1979-02-06", "1993-01-05"],
    }
    assert list(cells_of(records.edge_columns)) == ["signup_date", "device"]


def test_an_address_that_recurs_only_within_its_entity_is_no_feature():
    users = pd.Series(list("abcd") * 3)
    graph = read_columns(user=users, device=range(12), email=users + "@x.org")
    assert not graph.records.node_columns and "email: identifiers" in str(graph.audit)


def test_credits_and_refunds_stay_with_their_entity():
    records = read_columns(
        {"entity": "account", "link": "device"},
        account=list("aab"),
        device="D1",
        amount=[5.5, -5.5, 2],
        type=["debit", "refund", "credit"],
    ).records
    assert records.ends.tolist() == [[0, 0, 1], [NOBODY] * 3]
    assert records.amount.values.tolist() == [5.5, 5.5, 2]


def test_rows_with_one_id_count_once_unless_their_links_differ():
    graph = read_columns(
        BY_DEVICE | {"event_id": "order"},
        order=[1, 1, 1, 2],
        user=list("aaab"),
        device=list("xxyy"),
    )
    assert graph.events()["row"].tolist() == [0, 2, 3] and pairs_in(graph) == [("a", "b")]


def test_a_node_table_adds_columns_and_nodes(logins):
    nodes = pd.DataFrame({"id": ["abe", "ann", "bob"], "age": [20, 30, 40]})
    graph = read_graph(logins, nodes, **BY_BOTH)
    assert pairs_in(graph) == [("ann", "bob"), ("ann", "cat")]
    assert cells_of(graph.records.node_columns) == {
        "age": ["20", "30", "40", "empty", "empty"],
        "country": ["empty", "DE", "FR", "DE", "FR"],
    }
    again = read_graph(logins, nodes.assign(Country="IT"), **BY_BOTH)
    assert list(cells_of(again.records.node_columns)) == ["age", "Country"]


def test_the_peer_group_may_be_a_column_of_the_table(logins):
    records = read_graph(logins, **BY_BOTH, peer_group="COUNTRY").records
    assert cells_of([records.peer_group]) == {"country": ["DE", "FR", "DE", "FR"]}
    assert not records.node_columns


def test_a_served_model_takes_the_links_as_an_array():
    rows = {"user": list("ab"), "device": list("xx"), "ip": list("yz")}
    options = {"entity": "user", "link": np.array(["device", "ip"])}
    assert pairs_in(graph_of_request({"edges": rows, "options": options})) == [("a", "b")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entity": "user"}, "--entity needs --link"),
        ({"link": ["ip"]}, "--link needs --entity"),
        (BY_BOTH | {"entity": "who"}, "no column 'who'; it has User, Device, IP, time"),
        (BY_BOTH | {"link": ["card"]}, "no column 'card'; it has User, Device, IP, time"),
        (BY_BOTH | {"link": ["ip", "USER"]}, "column User: it is the entity"),
        (BY_BOTH | {"target": "ip"}, "--target is for a table of edges"),
        (BY_BOTH | {"time": "ip"}, "column IP: it is the entity or a link"),
        (BY_BOTH | {"peer_group": "channel"}, "row 2: it differs from row 3 of the same User"),
    ],
)
def test_a_mistake_in_the_options_is_named(logins, options, message):
    with pytest.raises(UserError, match=message):
        read_graph(logins, **options)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("user,device\n", BY_DEVICE, "it has no rows"),
        ("user,device\n,D1\nunknown,D2\n", BY_DEVICE, "it holds no ids"),
        ("user,device\na,4.11111E+15\n", BY_DEVICE, "device, row 2: .* rounded by a spreadsheet"),
        ("email,phone,ip\na,b,c\nd,e,f\n", {}, "give --entity and --link"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused(write, text, options, message):
    with pytest.raises(UserError, match=message):
        read_graph(write("t.csv", text), **options)


def test_a_matrix_has_no_entities():
    with pytest.raises(UserError, match="--entity is for tables"):
        read_graph(sparse.eye_array(3), **BY_DEVICE)
