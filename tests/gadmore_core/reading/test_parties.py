"""Who is who: placeholders, spellings of one id, separate numberings, and unnamed columns."""

import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.learning import known_nodes
from gadmore_core.reading import read_graph
from tests.payments import as_paid, paid_in, payments

PAID = payments()
HIDDEN = np.arange(len(PAID)) % 8 == 0
NUMBERS = {
    end: PAID[end].str[1:].replace("ULE", "50").astype(int) for end in ("sender", "receiver")
}


def headerless(write, *columns, name="e.tsv"):
    rows = zip(*columns, strict=True)
    return write(name, "".join("\t".join(map(str, row)) + "\n" for row in rows))


@pytest.mark.parametrize(
    "word",
    [
        "UNKNOWN",
        "null",
        "N/A",
        "NA",
        "-",
        "",
        "(not set)",
        "NOTPROVIDED",
        "unbekannt",
        "Unknown Merchant",
        "000000",
        r"\N",
    ],
)
def test_a_placeholder_links_nobody_and_its_rows_count_for_the_other_party(write, word):
    path = write(
        "e.csv", PAID.assign(receiver=PAID["receiver"].mask(HIDDEN, word)).to_csv(index=False)
    )
    assert paid_in(path) == as_paid(PAID.assign(receiver=PAID["receiver"].mask(HIDDEN, "")))
    graph = read_graph(path, pd.DataFrame({"id": ["A001", "A002", "UNKNOWN"], "age": [1, 2, 3]}))
    assert set(graph.node_ids) == {*PAID["sender"], *PAID["receiver"][~HIDDEN]}
    assert graph.num_edges == (~HIDDEN).sum()
    assert f"in {HIDDEN.sum()} rows, one party is unknown" in str(graph.audit)


def test_the_user_decides_what_is_a_placeholder():
    table = PAID.assign(receiver=PAID["receiver"].mask(HIDDEN, "Unknown").replace("A001", "ATM"))
    assert {"Unknown", "ATM"} & set(read_graph(table, placeholders="atm").node_ids) == set()
    assert {"Unknown", "ATM"} <= set(read_graph(table, exact_ids=True).node_ids)


def test_zero_is_a_placeholder_among_long_numbers_but_not_among_the_first_ones():
    table = pd.DataFrame(NUMBERS)
    table["receiver"] = table["receiver"].mask(HIDDEN, 0)
    assert 0 in read_graph(table).node_ids
    assert 0 not in read_graph(table.where(table == 0, table + 40_000_000)).node_ids


def test_na_is_an_id_unless_it_is_out_of_place():
    assert "NA" in read_graph(PAID.replace("A001", "NA")).node_ids
    trade = pd.DataFrame({"from": "NA", "to": [a + b for a in "BCDE" for b in "WXYZ"]})
    assert "NA" in read_graph(trade).node_ids


@pytest.mark.parametrize(
    ("spelled", "respelled"),
    [
        ("0x{:040x}".format, lambda id_: "0x" + id_[2:].upper()),
        ("abcdef00-0000-4000-8000-{:012x}".format, str.upper),
        ("user{}@example.org".format, str.title),
        (
            "DE89370400440532{:06}".format,
            lambda id_: " ".join(id_[i : i + 4] for i in range(0, 22, 4)),
        ),
    ],
)
def test_some_ids_are_the_same_in_any_spelling(spelled, respelled):
    table = PAID.assign(**{end: (numbers + 160).map(spelled) for end, numbers in NUMBERS.items()})
    mixed = table.assign(receiver=table["receiver"].map(respelled))
    assert paid_in(mixed) == as_paid(table)
    assert paid_in(mixed, exact_ids=True) == as_paid(mixed)
    first = table["sender"][0]
    graph = read_graph(table, pd.DataFrame({"id": [respelled(first)], "age": [30]}))
    (node,) = known_nodes({respelled(first): 1}, graph.node_ids).nodes
    assert (graph.node_ids[node], graph.records.node_columns[0].values[node]) == (first, 30)


@pytest.mark.parametrize(
    ("sender", "receiver"), [("{:05}", "{}"), ("ACC{}", "acc{}"), ("+49{}", "49{}")]
)
def test_a_column_that_lost_its_zeros_or_its_case_is_refused(sender, receiver):
    table = PAID.assign(
        sender=NUMBERS["sender"].map(sender.format),
        receiver=NUMBERS["receiver"].map(receiver.format),
    )
    with pytest.raises(InvalidDataError, match="only without leading zeros or letter case"):
        read_graph(table)
    assert paid_in(table, exact_ids=True) == as_paid(table)


RNG = np.random.default_rng(0)
USERS, FILMS, STARS = (RNG.integers(1, most + 1, 2000) for most in (60, 90, 5))


def test_separate_numberings_are_refused_unless_the_file_or_the_user_says(write):
    path = headerless(write, USERS, FILMS, STARS)
    with pytest.raises(InvalidDataError, match=r"numbered separately.*--bipartite"):
        read_graph(path)
    with pytest.raises(InvalidDataError, match="--bipartite"):
        read_graph(pd.DataFrame({"student": USERS, "course": FILMS}))
    assert read_graph(path, bipartite=True).num_nodes == 150
    assert read_graph(path, unipartite=True).num_nodes == 90
    assert read_graph(write("out.txt", "% bip weighted\n" + path.read_text())).num_nodes == 150


def test_neo4js_id_spaces_are_kept_apart():
    edges = pd.DataFrame({":START_ID(Actor)": USERS, "role": "x", ":END_ID(Movie)": FILMS})
    graph = read_graph(edges, pd.DataFrame({"movieId:ID(Movie)": [7], "year": [1999]}))
    assert graph.num_nodes == 150
    assert graph.records.node_columns[0].values[graph.node_ids.get_loc("Movie:7")] == 1999


def test_a_crawl_is_one_numbering(write):
    others = USERS != FILMS
    assert (
        read_graph(headerless(write, USERS[others], FILMS[others], STARS[others])).num_nodes == 90
    )


def test_the_ends_are_found_among_unnamed_columns(write):
    ends = PAID["sender"], PAID["receiver"]
    serials = [f"C{number:x}z" for number in range(len(PAID))]
    times, ports = 1.7e9 + np.arange(len(PAID)) / 8, RNG.integers(1024, 1400, len(PAID))
    relations = np.resize(["pp", "pd"], len(PAID))
    for columns in (
        (times, serials, ends[0], ports, ends[1], ports[::-1]),
        (ends[0], relations, ends[1]),
        (serials, *ends, PAID["amount"]),
    ):
        events = read_graph(headerless(write, *columns)).events()
        assert [events["source"].tolist(), events["target"].tolist()] == list(map(list, ends))


def test_unnamed_columns_that_do_not_tell_are_refused(write):
    films = [f"film {number}" for number in FILMS[: len(PAID)]]
    serials = [f"C{number:x}z" for number in range(len(PAID))]
    for columns in (
        (PAID["sender"], np.resize(["likes", "owns"], len(PAID)), films),
        (serials, PAID["sender"], PAID["amount"]),
    ):
        with pytest.raises(InvalidDataError, match="--source and --target"):
            read_graph(headerless(write, *columns))
    with pytest.raises(InvalidDataError, match="--source and --target"):
        read_graph(pd.DataFrame({"kvitto": serials, "kund": PAID["sender"], "amount": 1}))


def test_a_tree_may_name_each_child_once(write):
    children = np.arange(1, 200)
    assert read_graph(headerless(write, children, children // 2, children / 4)).num_nodes == 200
