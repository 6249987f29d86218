import pytest

from tests.gadmore_core.evidence.observed import CROWD, Observed

SPLIT = (9500, 9120, 9870, 9340, 9990, 9610, 9250, 9760)


@pytest.mark.parametrize(("dated", "repeats"), [(False, 0), (True, 3)])
def test_exact_repeats_are_alike_only_where_dates_can_rule_out_a_standing_order(dated, repeats):
    split = [("a", "b", amount, 5) for amount in (9500, 9700, 9990, 5000)]
    rows = [*CROWD, *split, *[("c", "a", 9900, day) for day in (1, 2, 4)]]
    seen = Observed.in_rows(*(row[: 3 + dated] for row in rows), keep_repeats=True)
    assert seen.value("alike amounts sent")[["a", "c"]].tolist() == [3, repeats]
    assert seen.rows("alike amounts sent", "a")["amount"].tolist() == [9500, 9700, 9990]
    assert seen.phrase("alike amounts sent", "a").startswith("sent 3 payments of 9,500 to 9,990")


def test_a_run_under_a_round_limit_says_more_than_one_across_it():
    rows = [
        (who, "b", amount + extra, 5 + n / 8)
        for who, extra in (("under", 0), ("across", 450))
        for n, amount in enumerate(SPLIT)
    ]
    seen = Observed.in_rows(*CROWD, *rows)
    assert seen.top("alike amounts sent", 2) == {"under", "across"}
    assert seen.top("under a limit sent") == {"under"}
    assert seen.value("under a limit sent")["under"] == len(SPLIT)


def test_small_amounts_and_widely_spread_ones_are_no_run():
    rows = [("small", "b", amount / 1000, n / 8) for n, amount in enumerate(SPLIT)]
    rows += [("spread", "b", round(1000 * 1.07**n), n / 8) for n in range(40)]
    rows += [("split", "b", amount, n / 8) for n, amount in enumerate(SPLIT)]
    seen = Observed.in_rows(*CROWD, *rows)
    surprise = seen.surprise("alike amounts sent")
    assert seen.value("alike amounts sent")["small"] == 0
    assert surprise["spread"] < surprise["split"] / 2


@pytest.mark.parametrize("signal", ["alike amounts sent", "under a limit sent"])
def test_structuring_is_found_at_any_interval(signal):
    """Every fourth of weekly payments is about a month apart, which is no standing order."""
    intervals = (1, 6, 7, 8, 9, 10)
    rows = [
        (f"every{days}", f"to{days}", amount, days * n)
        for days in intervals
        for n, amount in enumerate(SPLIT)
    ]
    seen = Observed.in_rows(*CROWD, *rows)
    assert seen.top(signal, len(intervals)) == {f"every{days}" for days in intervals}
    surprise = seen.surprise(signal)
    assert surprise["every7"] == pytest.approx(surprise["every9"], rel=0.1)
