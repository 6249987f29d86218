"""What currencies, failed payments and unknown parties do to the scores and their reasons."""

import numpy as np
import pandas as pd
import pytest

from data_contracts import spelling
from gadmore_core import Detector
from tests.gadmore_core.evidence.observed import Observed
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
    assert "5,958 EUR from 6 senders and then sent 5,800.25 EUR" in other["reason"]["MULE"]


def test_sums_are_taken_within_one_currency():
    table = in_currencies(PAID, PAID.index % 2 == 0)
    seen, sums = Observed.in_table(table), table.groupby(["sender", "currency"])["amount"].sum()
    in_both = sums.unstack().dropna().index
    for node in seen.surprise("total amount sent")[in_both].nlargest(3).index:
        assert seen.phrase("total amount sent", node).partition(" in ")[0] in [
            f"sent {spelling.number(total)} {code}" for code, total in sums[node].items()
        ]


def test_amounts_in_two_currencies_are_not_the_same_amount():
    """Each currency is measured in units of its median, which makes 50 EUR equal 8,000 JPY."""
    rows = [("a", f"shop{n}", 50, "EUR") for n in range(3)]
    rows += [("b", f"shop{n}", 8000, "JPY") for n in range(3)]
    seen = Observed.in_rows(*rows, columns=("sender", "receiver", "amount", "currency"))
    assert seen.value("same values")[["a", "b"]].tolist() == [0, 0]


def test_a_cycle_is_found_within_a_currency_and_not_across_two(detector):
    table = more(PAID, *CYCLE)
    within = scored(detector, in_currencies(table, table.index >= len(PAID) - 100))
    assert within["group_id"][["A060", "A061", "A062", "A063"]].tolist() == [1] * 4
    assert "starts with 1,440,000 JPY and ends with 1,344,000 JPY" in within["reason"]["A061"]
    across = scored(detector, in_currencies(table, table.index % 2 == 0, rate=1))
    assert not across["reason"].str.contains("cycle").any()


def test_declined_payments_form_no_cycle_and_no_ring(detector):
    clique = [(f"A04{a}", f"A04{b}", 50, 5) for a in range(8) for b in range(a)]
    table = more(PAID, *CYCLE, *clique)
    assert scored(detector, table)["group_id"].nunique() == 2
    status = np.where(table.index < len(PAID), "settled", "declined")
    found, clean = detector.examine(table.assign(status=status)), detector.evidence(PAID)
    assert found.scores()["group_id"].isna().all()
    pd.testing.assert_frame_equal(found.evidence()[clean.columns], clean)


def test_many_failed_attempts_are_evidence_and_the_reason_says_that_no_money_moved(detector):
    paid = payments(count=3000, accounts=1000)  # Among 200 accounts, nothing is very rare.
    table = more(paid, *[("TESTER", f"A0{n}", 1.5, 3) for n in range(10, 40)])
    fails = (table.index >= len(paid)) | (table.index % 25 == 0)
    found = scored(detector, table.assign(status=np.where(fails, "declined", "settled")))
    assert found["flagged"]["TESTER"]
    assert found["reason"]["TESTER"] == (
        "30 of 30 attempts to pay failed (declined) and moved no money, against 5% of all."
    )


def test_money_sent_to_an_unknown_party_still_counts_but_makes_no_chain(detector):
    table = PAID.assign(receiver=PAID["receiver"].mask(PAID["sender"] == "MULE", "UNKNOWN"))
    through = [("A060", "A061", 9000, 20), ("A061", "UNKNOWN", 8900, 20.1)]
    found = scored(detector, more(table, *through, ("UNKNOWN", "A062", 8800, 20.2)))
    assert "5,958 from 6 senders and then sent 5,800.25 to an unknown" in found["reason"]["MULE"]
    assert not found["reason"].str.contains("chain").any()
    assert "UNKNOWN" not in found.index


def test_a_salary_from_an_unknown_payer_is_still_regular():
    seen = Observed.in_table(more(PAID, *[("-", "A070", 9000, day) for day in (1, 8, 15, 22)]))
    amounts = [name for name, signal in seen.signals.items() if signal.kind == "amounts"]
    without = Observed.in_table(PAID)
    for name in amounts:
        assert seen.surprise(name)["A070"] <= max(without.surprise(name)["A070"], 0) + 0.05, name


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
