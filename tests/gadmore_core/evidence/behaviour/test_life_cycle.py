import pandas as pd
import pytest

from tests.gadmore_core.evidence.observed import CROWD, Observed, crowd

LIVES = {
    "brief": [40 + n / 4 for n in range(8)],
    "late": [92 + n for n in range(8)],
    "sleeper": [1, 3, *(85 + n / 4 for n in range(10))],
    "once": [50],
}
ROWS = [(who, f"n{n}", 50 + n, day) for who, days in LIVES.items() for n, day in enumerate(days)]


@pytest.fixture(scope="module")
def seen():
    return Observed.in_rows(*CROWD, *ROWS)


@pytest.mark.parametrize(
    ("signal", "node", "count", "words"),
    [
        ("short-lived", "brief", 8, "8 payments between 10 and 11 February 2024"),
        ("newcomer", "late", 8, "8 payments between 2 and 9 April 2024"),
        ("woke up", "sleeper", 10, "then had 10 payments between 26 and 28 March 2024"),
        ("hardly used", "once", 1, "only 1 payment"),
    ],
)
def test_each_signal_finds_its_own_sort_of_life(seen, signal, node, count, words):
    assert seen.top(signal) == {node}
    assert len(seen.rows(signal, node)) == count
    assert seen.phrase(signal, node).endswith(words)


def test_time_is_counted_in_shares_of_all_events(seen):
    days = pd.Series([row[3] for row in (*CROWD, *ROWS)])
    for signal, node, start, end in (
        ("short-lived", "brief", 40, 41.75),
        ("newcomer", "late", 0, 92),
        ("woke up", "sleeper", 3, 85),
    ):
        assert seen.value(signal)[node] == pytest.approx(days.between(start, end).mean(), abs=0.005)


def test_one_event_says_nothing_of_a_life(seen):
    assert all(seen.surprise(name)["once"] <= 0.1 for name in ("short-lived", "woke up"))


def test_a_life_that_the_export_cuts_off_is_less_surely_short():
    rows = [(f"at{day}", f"n{n}", 50, day + n / 4) for day in (0, 50, 98.2) for n in range(8)]
    surprise = Observed.in_rows(*CROWD, *rows).surprise("short-lived")
    assert surprise["at50"] > max(surprise["at0"], surprise["at98.2"])


def test_an_opening_date_is_the_latest_that_comes_before_the_first_events():
    start, ids = pd.Timestamp("2024-01-01"), [f"n{n}" for n in range(60)]
    ago = pd.to_timedelta([1, *range(1000, 1590, 10)], "D")
    nodes = pd.DataFrame(
        {"id": ids, "born": start - 9 * ago[::-1], "opened": start - ago, "renewal": start + ago}
    )
    seen = Observed.in_rows(*crowd(days=10), nodes=nodes)
    assert seen.top("recently opened") == {"n0"}
    assert seen.value("recently opened")["n0"] == pytest.approx(11, abs=0.1)
    assert "opened 2023-12-31" in seen.phrase("recently opened", "n0")
