"""What a case says, on inputs small enough to check by hand."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from data_contracts.read_options import ReadOptions
from gadmore_core import Detector, read_graph
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings import Reasons, Rings, Standings
from gadmore_core.findings.cases import (
    Case,
    Casebook,
    Figures,
    Surroundings,
    picture_of,
    read_in_full,
    rows_of,
    timeline_of,
)
from gadmore_core.scoring.assessment import Assessment
from tests.gadmore_core.evidence.observed import crowd
from tests.support import graph_of_rows

PAYMENTS = [
    ("a", "x", 10, 0),
    ("a", "x", 30, 20),
    ("b", "x", 100, 45),
    ("a", "x", 200, 50),
    ("x", "c", 250, 50),
    ("c", "d", 240, 51),
    ("x", "x", 999, 30),
]


def plain_case(graph, *names):
    """A case without reasons."""
    nothing = np.zeros(graph.num_nodes, int)
    reasons = Reasons(Assessment(nothing * 1.0), Rings(nothing, nothing, nothing))
    return Case(Casebook(AnalysedGraph(graph)), reasons, graph.node_ids.get_indexer(names))


def test_the_index_gives_each_nodes_events_as_a_scan_does():
    graph = graph_of_rows(*crowd(count=200), ("n1", "UNKNOWN", 5, 1), ("n1", "n1", 5, 2))
    analysed = AnalysedGraph(graph)
    for nodes in ([], [1], [0, 1, 59]):
        expected = np.flatnonzero(np.isin(graph.event_ends, nodes).any(axis=0))
        assert analysed.events_of(nodes).tolist() == expected.tolist()


def test_figures_stand_beside_those_of_the_peers_and_of_the_past():
    case = plain_case(graph_of_rows(*PAYMENTS), "x")
    figures = Figures(case.book)
    found = {name: rest for name, *rest in figures.against_peers(case)}
    # x, c and d received 340, 250 and 240. A payment to oneself moves nothing.
    assert found["total amount received"] == ["340", "250", 2 / 3]
    assert found["payments received"] == ["4", "1", 2 / 3]
    assert found["senders"] == ["2", "1", 2 / 3]
    assert found["largest amount sent"] == ["250", "200", 3 / 4]
    # The last 10 of its 50 days are set against the 40 before.
    assert figures.against_past(case).rows[:4] == [
        ("payments received", "2", "0.5"),
        ("new senders", "1 of 2", ""),
        ("total amount received", "300", "10"),
        ("largest amount received", "200", "30"),
    ]


def test_currencies_are_never_added_and_failed_payments_move_nothing():
    table = pd.DataFrame(PAYMENTS[:5], columns=["sender", "receiver", "amount", "day"])
    table["currency"] = ["EUR", "EUR", "JPY", "EUR", "EUR"]
    table["status"] = ["completed"] * 3 + ["declined", "completed"]
    case = plain_case(read_graph(table.drop(columns="day")), "x")
    found = {figure.name: figure.own for figure in Figures(case.book).against_peers(case)}
    assert found["total amount received in EUR"] == "40"
    assert found["total amount received in JPY"] == "100"
    details = {one.label: one.detail for one in Surroundings(case).neighbours}
    assert details["a"] == "40 EUR in 2 payments" and len(case.events) == 5


def test_a_timeline_has_a_bar_for_each_day_with_events():
    timeline = timeline_of(plain_case(graph_of_rows(*PAYMENTS[:6]), "x"))
    assert timeline.caption == "Each bar is a day, and the tallest is 250."
    assert [round(bar.x / timeline.bar_width) for bar in timeline.bars] == [0, 20, 45, 50]
    last = timeline.bars[-1]
    assert last.title == "From 2024-02-20: received 200 in 1 payment, sent 250 in 1 payment"
    assert last.heights[0][0] / last.heights[1][0] == pytest.approx(200 / 250)


def test_senders_are_on_the_left_and_expanding_follows_the_money():
    graph = graph_of_rows(*PAYMENTS)
    case = plain_case(graph, "x")
    assert {one.label: one.column for one in Surroundings(case).neighbours} == {
        "a": -1,
        "b": -1,
        "c": 1,
    }
    picture = picture_of(Surroundings(case, toggled=[graph.node_ids.get_loc("c")]))
    assert [box.label for box in sorted(picture.boxes, key=lambda box: box.centre.real)] == list(
        "abxcd"
    )
    assert "c to d: 240 in 1 payment" in [line.title for line in picture.lines]


@pytest.mark.parametrize("size", [1, 3, 12, 300])
def test_hubs_and_large_rings_stay_readable(size):
    members = [f"m{n}" for n in range(size)]
    rows = [(one, other, 5) for one, other in combinations(members[:60], 2)]
    rows += [(f"payer{n}", members[n % size], 1 + n) for n in range(1000)]
    picture = picture_of(Surroundings(plain_case(graph_of_rows(*rows), *members)))
    assert sum(box.is_member for box in picture.boxes) == size
    assert picture.size.real < 900 and picture.size.imag < 500 and len(picture.lines) < 700
    (rest,) = (box for box in picture.boxes if box.sort == "more")
    assert (rest.label, rest.detail) == ("and 994 more", f"{994 * 995 // 2:,} in 994 payments")
    for one, other in combinations(picture.boxes, 2):
        apart, reach = one.centre - other.centre, (one.size + other.size) / 2
        assert abs(apart.real) >= reach.real or abs(apart.imag) >= reach.imag


def test_a_chain_cites_and_draws_payments_beyond_the_nodes_own():
    names = ["v", "w", "x", "y"]
    cycle = [(names[n], names[(n + 1) % 4], 9000 - 50 * n, 40 + n / 9) for n in range(4)]
    examination = Detector.pretrained().examine(graph_of_rows(*crowd(), *cycle))
    standings = Standings(examination.analysed, examination.assessment)
    book = Casebook(examination.analysed)
    reasons = Reasons(standings.assessment, standings.rings)
    case = Case(book, reasons, book.graph.node_ids.get_indexer(["w"]))
    (flow,) = (finding for finding in case.findings if finding.kind == "flow")
    assert "cycle of 4" in flow.text and flow.events.tolist() == [600, 601, 602, 603]
    assert {one.label for one in Surroundings(case).neighbours} == {"v", "x", "y"}


def test_later_rings_never_renumber_or_change_earlier_ones():
    first = Rings(np.array([1, 1, 1, 0, 0, 0, 0, 0]), np.array([5, 3]), np.array([0, 3]))
    later = Rings(np.array([2, 2, 0, 2, 1, 1, 1, 0]), np.array([2, 3, 3]), np.array([0, 2, 3]))
    both = first.extended(later)
    assert both.number.tolist() == [1, 1, 1, 0, 2, 2, 2, 0] and both.links[1:].tolist() == [3, 2]


def test_names_and_memos_stay_with_their_rows_and_excluded_columns_stay_out(write, tmp_path):
    header = "txn_id,sender,receiver,amount,memo,secret\n"
    (tmp_path / "parts").mkdir()
    write("parts/1.csv", f"{header}T1,a,b,5,rent,s1\nT1,a,b,5,rent,s1\nT2,b,c,6,gift,s2\n")
    write("parts/2.csv", f"{header}T3,c,a,7,loan,s3\nT4,c,b,8,,s4\n")
    nodes = write(
        "nodes.csv", "parent_id,id,full name\na,c,Third Ltd\na,b,Second Ltd\n,a,First Ltd\n"
    )
    graph, left_out = read_in_full(tmp_path / "parts", nodes, ReadOptions(exclude=["secret"]))
    book = Casebook(AnalysedGraph(graph), left_out)
    rows = rows_of(book, np.arange(4))
    assert [one.text for one in rows.headings] == [
        "sender",
        "receiver",
        "amount",
        "memo",
        "id",
        "row",
    ]
    assert [[cell.text for cell in cells[3:]] for cells in rows.cells] == [
        ["rent", "T1", "1.csv:2"],
        ["gift", "T2", "1.csv:4"],
        ["loan", "T3", "2.csv:2"],
        ["", "T4", "2.csv:3"],
    ]
    assert book.attributes(2) == [("parent_id", "a"), ("full name", "Third Ltd")]
