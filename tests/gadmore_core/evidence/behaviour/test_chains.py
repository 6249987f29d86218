"""Payments that pass on one another: again and again, in series, and in parallel."""

import numpy as np
import pytest

from tests.gadmore_core.evidence.observed import CROWD, Observed, crowd

CYCLE = [("a", "b", 1000, 10), ("b", "c", 980, 11), ("c", "a", 960, 12)]


def test_a_cycle_is_found_with_its_rows():
    seen = Observed.in_rows(*CROWD, *CYCLE)
    assert seen.top("chain", 3) == set("abc")
    assert seen.rows("chain", "b")["amount"].tolist() == [1000, 980, 960]
    assert seen.phrase("chain", "b") == (
        "is in a cycle of 3 payments between 11 and 13 January 2024, which starts with 1,000 and "
        "ends with 960"
    )


@pytest.mark.parametrize("middle", [(400, 11), (980, 9), (980, 40)])
def test_a_cycle_must_keep_its_amount_and_its_order_in_time(middle):
    seen = Observed.in_rows(*CROWD, CYCLE[0], ("b", "c", *middle), CYCLE[2])
    assert not seen.value("chain")[list("abc")].any()


def test_the_ends_of_a_chain_count_less_since_they_may_be_a_victim_and_a_shop():
    rows = [
        (one, other, 1000 - 20 * n, 10 + n) for n, (one, other) in enumerate(["ab", "bc", "cd"])
    ]
    seen = Observed.in_rows(*CROWD, *rows, ("d", "e", 940, 13))
    value = seen.value("chain")
    assert value[list("bcd")].min() > 2 * value[list("ae")].max() > 0
    assert seen.phrase("chain", "c").startswith("is in a chain of 4 payments")


def test_a_cycles_evidence_falls_smoothly_as_more_is_skimmed():
    """A cycle was once found if it kept 89% at each hop, and mostly missed at 87%."""
    shares = range(95, 79, -1)
    rows = [
        (f"{kept}-{hop}", f"{kept}-{(hop + 1) % 4}", 9000 * (kept / 100) ** hop, 10 + hop / 2)
        for kept in shares
        for hop in range(4)
    ]
    seen = Observed.in_rows(*crowd(count=3000, accounts=1000), *rows)
    nodes = [f"{kept}-1" for kept in shares]
    assert seen.top("chain", len(rows)) == {row[0] for row in rows}
    for found in (seen.value("chain")[nodes], seen.surprise("chain")[nodes]):
        steps = found.pct_change().dropna()
        assert steps.between(-0.12, 0.05).all() and found.iloc[-1] < found.iloc[0]


def test_a_cycle_within_one_day_is_not_gone_round_twice():
    """Without hours, each of its payments may have come before the others."""
    cycle = [(one, other, 1000, 10) for one, other, *_ in CYCLE]
    seen = Observed.in_rows(*CROWD, *cycle, ("c", "shop", 1000, 10))
    assert (
        seen.value("chain")[list("abc")].max()
        < 1.5 * (Observed.in_rows(*CROWD, *cycle).value("chain")["a"])
    )
    assert f"of {len(seen.rows('chain', 'c'))} payments" in seen.phrase("chain", "c")


def test_which_of_two_equal_receipts_is_passed_on_does_not_depend_on_their_senders_ids():
    def chain(name):
        rows = [("start", name, 1000, 9), (name, "m", 1000, 10), ("k", "m", 1000, 10)]
        return Observed.in_rows(*CROWD, *rows, ("m", "end", 990, 11)).value("chain")["m"]

    assert chain("a") == pytest.approx(chain("z"))


def test_passing_on_one_receipt_after_another():
    def relays(node, count):
        for n, amount in enumerate(700 * 1.9 ** np.arange(count)):
            yield from ((f"n{n}", node, amount, 10 * n), (node, f"n{n + 9}", amount, 10 * n + 0.1))

    seen = Observed.in_rows(*CROWD, *relays("often", 3), *relays("once", 1))
    assert seen.top("relays") == {"often"} and seen.surprise("relays")["once"] <= 0
    assert seen.value("relays")["often"] == 3 and len(seen.rows("relays", "often")) == 6
    assert seen.phrase("relays", "often").startswith("sent 4,557 in 3 payments between 1 and 21 J")


def test_one_receipt_is_passed_on_only_once():
    rows = [("a", "b", 1000, 10), *(("b", f"n{n}", 990 - n, 10.1 + n / 10) for n in range(5))]
    assert Observed.in_rows(*CROWD, *rows).value("relays")["b"] == 1


def test_a_sum_is_scattered_and_gathered_through_three_go_betweens_or_more():
    def routes(count):
        out = [("a", f"m{way}", 1000 + way, 10) for way in range(count)]
        return Observed.in_rows(*CROWD, *out, *[(middle, "z", 990, 11) for _, middle, *_ in out])

    seen = routes(3)
    assert set(seen.graph.node_ids[seen.value("parallel") > 0]) == {*"az", "m0", "m1", "m2"}
    assert "passed 2,970 from one account to another through 3 go-b" in seen.phrase(
        "parallel", "m1"
    )
    assert not routes(2).value("parallel").any()
