"""Nodes that act at the same times, pay the same sums, or have one funder."""

import numpy as np
import pytest

from tests.gadmore_core.evidence.observed import CROWD, Observed

CREW = {"c0", "c1", "c2", "c3"}
DAYS = (11, 15, 20, 37)  # no two are a week or a month apart


def crew(amount, day):
    """Four nodes that pay the same four shops."""
    return [(f"c{c}", f"shop{s}", amount(c, s), day(c, s)) for c in range(4) for s in range(4)]


def test_paying_the_same_shops_at_the_same_times():
    rows = crew(lambda c, s: 20 + 7 * c + s, lambda c, s: DAYS[s])
    seen = Observed.in_rows(*CROWD, *rows, ("c0", "n1", 30, 70))
    assert seen.top("same timing", 4) == CREW
    assert seen.rows("same timing", "c0")["target"].tolist() == [f"shop{s}" for s in range(4)]
    assert seen.phrase("same timing", "c0").startswith(
        "sent 4 of its 5 payments to the same receivers as one other sender, and at about the same"
    )
    assert not seen.value("same values")[list(CREW)].any()


def test_paying_the_same_shops_the_same_sums():
    seen = Observed.in_rows(*CROWD, *crew(lambda c, s: 20 + s, lambda c, s: DAYS[s] + 3 * c))
    assert seen.top("same values", 4) == CREW
    # Each has three twins. They share four occasions, less twice what chance would give: each has
    # three other senders, and a twin sent 4 of all the payments.
    shared = 4 - 2 * 4 * 3 * 4 / (len(CROWD) + 16)
    expected = 3 * (shared / (8 - shared)) ** 2 * (shared - 1)
    assert seen.value("same values")[list(CREW)].tolist() == pytest.approx([expected] * 4, rel=0.01)
    assert not seen.value("same timing")[list(CREW)].any()


def test_payments_a_minute_apart_are_together_at_any_time_of_day():
    """Time is cut into slots, whose borders must not come between the members of a crew."""
    offsets = np.arange(0, 0.5, 1 / 1440)
    rows = [
        (f"{who}{pair}", f"shop{pair}-{shop}", 20 + late + shop, 50 + offset + late / 1440)
        for pair, offset in enumerate(offsets)
        for late, who in enumerate("ab")
        for shop in range(2)
    ]
    together = Observed.in_rows(*CROWD, *rows).value("same timing").filter(regex="^[ab]")
    assert together.index[together == 0].tolist() == []


def test_unknown_times_are_not_the_same_time():
    seen = Observed.in_rows(*CROWD, *crew(lambda c, s: 20 + 7 * c + s, lambda c, s: np.nan))
    assert not seen.value("same timing")[list(CREW)].any()


def test_unknown_amounts_are_not_the_same_amount():
    seen = Observed.in_rows(*CROWD, *crew(lambda c, s: np.nan, lambda c, s: DAYS[s] + 3 * c))
    assert not seen.value("same values")[list(CREW)].any()


def test_tenants_who_pay_their_rent_on_one_day_are_not_in_step():
    rent = [(f"c{c}", "landlord", 700, day) for c in range(4) for day in (0, 31, 60, 91)]
    seen = Observed.in_rows(*CROWD, *rent)
    assert not any(seen.value(name)[list(CREW)].any() for name in ("same timing", "same values"))


def test_a_funder_starts_nodes_with_about_the_same_sum_before_they_act():
    rows = [("funder", f"c{c}", 500 + c, 40 + c) for c in range(4)]
    rows += [("funder", "richer", 900, 41), ("funder", "older", 500, 41), ("older", "n1", 9, 5)]
    seen = Observed.in_rows(*CROWD, *rows)
    assert seen.value("same funder")[[*CREW, "richer", "older"]].tolist() == [3] * 4 + [0, 0]
    assert seen.top("same funder", 4) == CREW
    assert seen.rows("same funder", "c2")["amount"].tolist() == [502]
    assert seen.phrase("same funder", "c2") == (
        "was started with 502 by a sender that started 3 others with about as much"
    )


def test_without_times_a_funder_is_a_nodes_only_sender():
    rows = [*(row[:2] for row in CROWD), *(("funder", node) for node in [*CREW, "both"])]
    funded = Observed.in_rows(*rows, ("n1", "both")).value("same funder")
    assert funded[funded > 0].to_dict() == dict.fromkeys(CREW, 3)
