"""However a system writes one set of payments, the scores are the same and the rows add up."""

import csv
import re

import numpy as np
import pandas as pd
import pytest

from gadmore_core import Detector, read_graph
from tests.payments import more, payments, statement, with_signs, with_two_columns, with_words

NAMES = [
    {},
    {"account": "Konto", "counterparty": "Gegenkonto", "amount": "Betrag", "time": "Buchungstag"},
    {"sender": "DbtrAcct", "receiver": "CdtrAcct", "amount": "Amt", "time": "BookgDt"},
    {"sender": "From", "receiver": "To", "amount": "Gross", "time": "created_at"},
]
TIMES = ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%Y-%m-%dT%H:%M:%SZ"]
STATEMENTS = [
    with_signs,
    with_two_columns,
    lambda rows: with_two_columns(rows, "Money Out", "Money In", empty=0, sign=-1),
    lambda rows: with_words(rows, "CdtDbtInd", "DBIT", "CRDT"),
]


def some_layout(table, rng):
    """The same payments with a random choice of things that must change nothing."""

    def pick(choices):
        return choices[rng.integers(len(choices))]

    def sometimes():
        return rng.random() < 0.5

    if sometimes():
        table = table.assign(txn_id=[f"T{number}" for number in range(len(table))])
    if sometimes():
        table = table.assign(fee=(table["amount"] / 50).round(2), currency="EUR")
    if sometimes():
        table = table.assign(status=pick(["settled", "BOOK"]))
    if sometimes():
        table = table.assign(
            account_opened=table["sender"].str[-1].map("2020-01-1{}".format).str.replace("E", "0")
        )
    if sometimes():
        table = pick(STATEMENTS)(statement(table, pick(["one", "both"])))
    elif sometimes():
        original = table.iloc[[7]].assign(amount=777.77)
        reversal = original.assign(amount=-777.77, time=original["time"] + pd.Timedelta(hours=5))
        table = pd.concat([table, original, reversal])
    if sometimes():
        table = table.sort_values("time")
        table = pd.concat([table, table[pick([0, 100]) :]])
    table = table.assign(time=table["time"].dt.strftime(pick(TIMES))).rename(columns=pick(NAMES))
    table = table.replace("UNKNOWN", pick(["UNKNOWN", "N/A", "-", ""]))
    return table.iloc[rng.permutation(len(table)), rng.permutation(table.shape[1])]


def some_text(table, rng):
    separator, decimal = [(",", "."), (";", ","), ("\t", ".")][rng.integers(3)]
    header, *lines = table.to_csv(index=False, sep=separator, decimal=decimal).splitlines()
    for extra in rng.choice(
        ["", separator * (table.shape[1] - 1), header, "# page 2"], rng.integers(4)
    ):
        lines.insert(rng.integers(1, len(lines)), extra)
    return "\n".join([header, *lines]) + "\n", separator


def export(seed):
    return more(
        payments(seed % 3), *[("A003", "UNKNOWN", 10.5 + day, day + 0.3) for day in range(5)]
    )


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


@pytest.mark.parametrize("seed", range(40))
def test_equivalent_layouts_get_the_same_scores(detector, write, seed):
    rng = np.random.default_rng(seed)
    text, _ = some_text(some_layout(export(seed), rng), rng)
    expected, found = (
        detector.score(given).set_index("node_id").sort_index()
        for given in (export(seed), write("e.csv", text))
    )
    assert expected["score"].idxmax() == "MULE"
    pd.testing.assert_frame_equal(
        found.drop(columns="reason"), expected.drop(columns="reason"), atol=1e-6
    )
    figures = (re.findall(r"\d[\d,.]*", table["reason"]["MULE"]) for table in (found, expected))
    assert next(figures) == next(figures)


@pytest.mark.parametrize("seed", range(40))
def test_every_row_of_the_file_is_used_or_accounted_for(write, seed):
    rng = np.random.default_rng([1, seed])
    text, separator = some_text(some_layout(export(seed), rng), rng)
    graph = read_graph(write("e.csv", text))
    in_file = len(list(csv.reader(text.splitlines(), delimiter=separator))) - 1
    (count,) = graph.audit.rows
    assert count.used == len(graph.events()) == len(export(seed))
    assert in_file == count.total == count.used + count.left_out.total()
    total, _, *parts = (
        int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", graph.audit.read[0])
    )
    assert total == in_file == sum(parts or [count.used])
