"""Fraud that is paid like a salary or like interest, and bursts of token payments."""

import pytest

from tests.gadmore_core.evidence.observed import CROWD, Observed

PAYDAYS = (1, 31, 62, 92)


def monthly(payer, payee, amount, delay=0.0):
    return [(payer, payee, amount, day + delay) for day in PAYDAYS]


def test_three_pensions_in_one_account_are_two_too_many_each_month():
    others = [row for n in range(10) for row in monthly("state", f"p{n}", 900 + n)]
    thief = [row for amount in (700, 1100, 1600) for row in monthly("state", "thief", amount)]
    two_jobs = monthly("state", "busy", 800) + monthly("firm", "busy", 1200)
    seen = Observed.in_rows(*CROWD, *others, *thief, *two_jobs)
    assert seen.top("several incomes") == {"thief"}
    assert seen.value("several incomes")[["thief", "busy"]].tolist() == pytest.approx([8, 0])
    assert seen.phrase("several incomes", "thief").startswith("received 13,600 in 12 regular")


def test_ghost_employees_differ_from_the_tenants_of_one_landlord():
    rows = []
    for n in range(4):
        rows += monthly("firm", f"ghost{n}", 2000) + monthly(f"ghost{n}", "clerk", 1600, 2)
        rows += monthly(f"firm{n}", f"tenant{n}", 2000) + monthly(f"tenant{n}", "owner", 1600, 2)
    seen = Observed.in_rows(*CROWD, *rows)
    assert seen.top("wages handed on", 5) == {"clerk", *(f"ghost{n}" for n in range(4))}
    assert seen.value("wages handed on")[["clerk", "owner"]].tolist() == pytest.approx([4, 0])
    assert seen.phrase("wages handed on", "ghost0") == (
        "passed on 6,400 of a regular income of 8,000, to the same receiver as 3 others with the "
        "same payer"
    )
    assert len(seen.rows("wages handed on", "clerk")) == 16


def test_a_ponzi_scheme_differs_from_a_lender():
    rows = []
    for n in range(6):
        rows += [(f"saver{n}", "ponzi", 3000, 5 + n), ("lender", f"debtor{n}", 3000, 5 + n)]
        for day in (30, 44, 58):
            rows += [("ponzi", f"saver{n}", 240, day + n), (f"debtor{n}", "lender", 240, day + n)]
    seen = Observed.in_rows(*CROWD, *rows)
    assert seen.top("returns to depositors") == {"ponzi"}
    assert seen.value("returns to depositors")[["ponzi", "lender"]].tolist() == [6, 0]
    assert seen.phrase("returns to depositors", "ponzi") == (
        "received 18,000 from 6 senders, and then paid them 4,320 back in 18 payments"
    )


def test_token_payments_count_when_they_come_at_once():
    tried = [(f"n{n}", "tested", 1.5, 40 + n / 500) for n in range(20)]
    steady = [(f"n{n}", "kiosk", 1.5, 5 * n) for n in range(20)]
    seen = Observed.in_rows(*CROWD, *tried, *steady)
    assert seen.top("token burst received") == {"tested"}
    assert seen.surprise("token burst received")["kiosk"] <= 0
    assert seen.phrase("token burst received", "tested").startswith(
        "received 20 payments of at most 1.50 on 10 February 2024"
    )


def test_a_fee_that_very_many_pay_is_no_split_sum():
    fees = [(f"parent{n}", "school", 950, n) for n in range(80)]
    split = [(f"n{n}", "smurf", 950, 9 * n + n % 3) for n in range(9)]
    seen = Observed.in_rows(*CROWD, *fees, *split)
    assert seen.top("under a limit received") == {"smurf"}
