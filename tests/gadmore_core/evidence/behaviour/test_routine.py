"""Regular transfers are innocent, so that none is ever a node's largest amount."""

from itertools import permutations

import numpy as np
import pytest

from tests.gadmore_core.evidence.observed import CROWD, Observed


def irregular(*rows, **options):
    """Each node's largest receipt that is no routine, or zero."""
    name = "largest amount " + ("exchanged" if options.get("undirected") else "received")
    return Observed.in_rows(*CROWD, *rows, **options).value(name).fillna(0)


def test_regular_transfers_are_routine():
    series = {
        "monthly": ([900, 900], [1, 32], True),
        "monthly and varying": ([900, 950, 910], [1, 32, 61], True),
        "with a month missing": ([900, 900, 900], [1, 62, 92], True),
        "weekly": ([900, 900, 900], [1, 8, 15], True),
        "fortnightly": ([900, 900, 900], [1, 15, 29], True),
        "weekly and varying": ([900, 950, 910], [1, 8, 15], False),
        "monthly and unlike": ([900, 300], [1, 32], False),
        "daily": ([900, 900, 900], [1, 2, 3], False),
        "unlike": ([100, 900, 300], [1, 8, 15], False),
    }
    rows = [
        (f"for {name}", name, amount, day)
        for name, (amounts, days, _) in series.items()
        for amount, day in zip(amounts, days, strict=True)
    ]
    expected = {name: 0 if routine else max(own) for name, (own, _, routine) in series.items()}
    assert irregular(*rows)[list(series)].to_dict() == expected


def test_a_payroll_may_vary_and_take_on_staff_but_excuses_no_huge_sum():
    rows = [
        ("employer", f"staff{n}", (1500 + 10 * n) * (1 + month % 2), 30 * month)
        for n in range(12)
        for month in range(4)
    ]
    found = irregular(*rows, ("employer", "new", 2000, 90), ("employer", "thief", 50_000, 90))
    assert not found.filter(like="staff").any()
    assert found[["new", "thief"]].tolist() == [0, 50_000]


def test_a_payroll_of_empty_amounts_hides_nothing_else():
    rows = [("employer", f"staff{n}", None, 30 * month) for n in range(12) for month in range(4)]
    assert irregular(*rows, ("n1", "staff0", 9000, 17))["staff0"] == 9000


def test_lateness_excuses_less_and_less():
    lateness = np.arange(0, 8, 0.25)
    rows = [
        (f"a{late}", f"b{late}", 1000, day) for late in lateness for day in (1, 1 + 30.4 + late)
    ]
    found = irregular(*rows)[[f"b{late}" for late in lateness]].to_numpy()
    assert found[[0, -1]].tolist() == [0, 1000]
    assert 0 <= np.diff(found).min() <= np.diff(found).max() < 250


def test_payments_on_one_day_are_routine_or_not_in_any_order():
    payroll = [("employer", f"staff{n}", 2000, 30 * month) for n in range(9) for month in range(3)]
    tied = [("employer", "staff0", amount, 45) for amount in (9000, 30_000)]
    later = ("employer", "staff0", 100, 52)
    payroll = [row for row in payroll if row[1] != "staff0"]
    assert len({irregular(*payroll, *rows, later)["staff0"] for rows in permutations(tied)}) == 1


def test_without_a_direction_a_payroll_is_one_whatever_the_employer_is_called():
    def found(name):
        rows = [(name, f"m{n}", 1500 * (1 + k % 2), 30 * k) for n in range(12) for k in range(2)]
        return irregular(*rows, undirected=True)["m0"]

    assert found("a") == pytest.approx(found("z"))
