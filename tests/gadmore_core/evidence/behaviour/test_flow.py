"""Money that a node passes on, and money that comes back."""

import pytest

from tests.gadmore_core.evidence.observed import CROWD, Observed, crowd


def test_what_is_gathered_or_scattered_at_once_has_been_passed_on():
    seen = Observed.in_rows(
        *CROWD,
        *[("a", "mule", 300, 10), ("b", "mule", 700, 10.2), ("mule", "c", 950, 10.5)],
        *[("d", "fan", 1000, 20), ("fan", "e", 500, 20.1), ("fan", "f", 400, 20.2)],
        *[("g", "saver", 1000, 30), ("saver", "h", 1000, 80)],
        *[("early", "i", 1000, 60), ("j", "early", 1000, 60.1)],
    )
    passed = seen.value("passed on")
    assert seen.top("passed on", 2) == {"mule", "fan"}
    assert 500 < passed["fan"] <= 900 and 500 < passed["mule"] <= 950
    assert passed["saver"] < 1 and passed["early"] == 0
    assert seen.phrase("passed on", "mule") == (
        "received 1,000 from 2 senders and then sent 950 to 1 receiver on 11 January 2024 "
        "between 00:00 and 12:00"
    )


def test_a_funnel_needs_several_payments():
    rows = [(f"v{n}", "funnel", 500, 10 + n / 50) for n in range(10)]
    rows += [("funnel", "z", 4900, 10.3), ("a", "pipe", 5000, 20), ("pipe", "z", 4900, 20.3)]
    seen = Observed.in_rows(*CROWD, *rows)
    assert seen.top("funnel") == {"funnel"} and len(seen.rows("funnel", "funnel")) == 11
    assert seen.value("funnel")["pipe"] == pytest.approx(0)


@pytest.mark.parametrize("columns", [3, 4], ids=["no times", "one day"])
def test_receipts_at_one_moment_all_count_in_any_order(columns):
    rows = [("a", "mule", 90, 10), ("b", "mule", 1000, 10), ("mule", "c", 1090, 10)]
    for ordered in (rows, rows[::-1]):
        seen = Observed.in_rows(*(row[:columns] for row in (*CROWD, *ordered)))
        assert seen.phrase("passed on", "mule").startswith("received 1,090 from 2 senders")


def test_durations_are_not_passed_on():
    seen = Observed.in_rows(*CROWD, columns=("caller", "callee", "duration", "day"))
    assert "flow" not in {signal.kind for signal in seen.signals.values()}


@pytest.mark.parametrize("is_regular", [True, False])
def test_a_mule_keeps_its_evidence_when_some_customers_forward_their_salary(is_regular):
    """With 1% of the customers doing so, no mule once had any evidence of flow."""
    mule = [*((f"n{n}", "mule", 900 + 9 * n, 40 + n / 20) for n in range(6))]
    rows = [*crowd(count=3000, accounts=600), *mule, ("mule", "n9", 5400, 40.5)]
    days = (0, 31, 60, 91) if is_regular else (44,)
    forwarded = [
        row
        for n in range(100, 106)
        for day in days
        for row in (("work", f"n{n}", 3000, day), (f"n{n}", f"n{n + 50}", 2950, day + 0.3))
    ]
    alone, among = Observed.in_rows(*rows), Observed.in_rows(*rows, *forwarded)
    for name in ("passed on", "funnel"):
        assert among.top(name) == {"mule"}
        assert among.surprise(name)["mule"] > 0.8 * alone.surprise(name)["mule"]


def test_a_round_trip_is_what_went_both_ways():
    rows = [("a", "b", 4000, 10), ("b", "a", 3000, 12), ("a", "b", 1000, 29), ("a", "c", 9000, 50)]
    seen = Observed.in_rows(*CROWD, *rows)
    assert seen.top("round trips", 2) == {"a", "b"}
    assert seen.value("round trips")[["a", "b", "c"]].tolist() == (
        pytest.approx([3000, 3000, 0], rel=1e-5)
    )
    assert seen.phrase("round trips", "a") == (
        "received 3,000 in 1 payment from one counterparty, and paid it 5,000"
    )


def test_a_refund_is_unearned_only_without_its_purchase():
    sales = [(f"n{n % 60}", "shop", 100 + n, n) for n in range(100)]
    refunds = [("shop", who, 150 + n, 50 + n) for who in ("thief", "buyer") for n in range(4)]
    bought = [("buyer", "shop", 150 + n, 47 + n) for n in range(4)]
    seen = Observed.in_rows(*CROWD, *sales, *refunds, *bought, ("shop", "once", 150, 9))
    value = seen.value("unearned refunds")
    assert seen.top("unearned refunds") == {"thief"}
    assert value["buyer"] == 0 and value["once"] < value["thief"] / 10
    assert seen.value("round trips")["buyer"] < 606 / 10
    assert seen.phrase("unearned refunds", "thief") == (
        "received 606 in 4 payments from a counterparty that mostly takes payments, "
        "and paid it nothing"
    )
