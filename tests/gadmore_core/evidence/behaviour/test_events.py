"""What currencies, failed payments and unknown parties do to the scores and their reasons."""

import numpy as np
import pandas as pd
import pytest

from data_contracts import spelling
from gadmore_core import Detector, read_graph
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from tests.payments import more, payments

PAID = payments(count=600, accounts=200)
CYCLE = [(f"A06{n}", f"A06{(n + 1) % 4}", 9000 - 200 * n, 20 + n / 10) for n in range(4)]
IN_YEN = PAID["sender"].between("A070", "A099")


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


def scored(detector, table):
    return detector.score(table).set_index("node_id")


def in_currencies(table, is_foreign, rate=160):
    amount = table["amount"] * np.where(is_foreign, rate, 1)
    return table.assign(amount=amount, currency=np.where(is_foreign, "JPY", "EUR"))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("is_foreign", [IN_YEN, PAID.index % 97 == 0], ids=["many", "few"])
def test_a_currencys_rate_changes_no_score(detector, is_foreign):
    one, other = (scored(detector, in_currencies(PAID, is_foreign, rate)) for rate in (1, 160))
    np.testing.assert_allclose(other["score"], one["score"][other.index], atol=1e-4)
    assert other.index[0] == "MULE"
    assert "5,958 EUR received and 5,800.25 EUR sent on" in other["reason"]["MULE"]


def test_sums_are_taken_within_one_currency():
    table = in_currencies(PAID, PAID.index % 2 == 0)
    graph = read_graph(table)
    measures = {signal.name: signal for signal in AnalysedGraph(graph).behaviour.signals}
    sums = table.groupby(["sender", "currency"])["amount"].sum()
    for node in ("A010", "A011", "A012"):
        (phrase,) = measures["total amount sent"].phrases([graph.node_ids.get_loc(node)])
        assert phrase.partition(", typical")[0] in [
            f"total amount sent {spelling.number(total)} {code}"
            for code, total in sums[node].items()
        ]


def test_a_cycle_is_found_within_a_currency_and_not_across_two(detector):
    table = more(PAID, *CYCLE)
    within = scored(detector, in_currencies(table, table.index >= len(PAID) - 100))
    assert within["group_id"][["A060", "A061", "A062", "A063"]].tolist() == [1] * 4
    assert "going from 1,440,000 JPY to 1,344,000 JPY" in within["reason"]["A061"]
    across = scored(detector, in_currencies(table, table.index % 2 == 0, rate=1))
    assert not across["reason"].str.contains("cycle").any()


def test_declined_payments_form_no_cycle_and_no_ring(detector):
    clique = [(f"A04{a}", f"A04{b}", 50, 5) for a in range(8) for b in range(a)]
    table = more(PAID, *CYCLE, *clique)
    assert scored(detector, table)["group_id"].nunique() == 2
    status = np.where(table.index < len(PAID), "settled", "declined")
    found, clean = scored(detector, table.assign(status=status)), scored(detector, PAID)
    assert found["group_id"].isna().all()
    parts = ["groups", "connectivity", "amounts", "timing", "flow"]
    pd.testing.assert_frame_equal(found[parts].sort_index(), clean[parts].sort_index())


def test_many_failed_attempts_are_evidence_and_the_reason_says_that_no_money_moved(detector):
    table = more(PAID, *[("TESTER", f"A0{n}", 1.5, 3) for n in range(10, 40)])
    fails = (table.index >= len(PAID)) | (table.index % 25 == 0)
    found = scored(detector, table.assign(status=np.where(fails, "declined", "settled")))
    assert found["flagged"]["TESTER"]
    assert found["reason"]["TESTER"] == (
        "30 of 30 attempts to pay failed (declined) and moved no money, against 9% of all"
    )


def test_money_sent_to_an_unknown_party_still_counts_but_makes_no_chain(detector):
    table = PAID.assign(receiver=PAID["receiver"].mask(PAID["sender"] == "MULE", "UNKNOWN"))
    through = [("A060", "A061", 9000, 20), ("A061", "UNKNOWN", 8900, 20.1)]
    found = scored(detector, more(table, *through, ("UNKNOWN", "A062", 8800, 20.2)))
    assert "5,958 received and 5,800.25 sent on" in found["reason"]["MULE"]
    assert not found["reason"].str.contains("chain").any()
    assert "UNKNOWN" not in found.index


def test_a_salary_from_an_unknown_payer_is_still_regular(detector):
    found = scored(detector, more(PAID, *[("-", "A070", 9000, day) for day in (1, 8, 15, 22)]))
    assert found["amounts"]["A070"] == 0


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (9999.5, "9,999.50"),
        (5800, "5,800"),
        (0.1 + 0.2, "0.30"),
        (0.09121, "0.09121"),
        (-1234567.895, "-1,234,567.895"),
        (10_000 / 3, "3,333.33"),
        (np.float32(0.1), "0.1"),
        (2e18, "2e+18"),
        (0, "0"),
    ],
)
def test_figures_are_written_as_the_user_wrote_them(value, text):
    assert spelling.number(value) == text
