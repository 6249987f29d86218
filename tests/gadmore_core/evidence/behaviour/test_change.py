"""Change against a node's own habits, whatever is usual among the others."""

import numpy as np
import pytest

from gadmore_core import Detector
from tests.gadmore_core.evidence.observed import Observed
from tests.support import graph_of_rows

COLUMNS = ("sender", "receiver", "amount", "day", "channel")
NIGHT = 50 + 1 / 24


def habits():
    """Each customer has its own two shops, size of amounts, time of day and channel."""
    rng = np.random.default_rng(0)
    return [
        (
            f"u{user}",
            f"shop{(user + rng.integers(2)) % 20}",
            round(20 * (1 + user) * rng.lognormal(0, 0.2), 2),
            day + (13 + 3 * user + rng.random()) % 24 / 24,
            ("web", "app", "branch")[user % 3],
        )
        for user in range(40)
        for day in rng.choice(100, 25, replace=False)
    ]


HABITS = habits()


def episode(receiver="shop0", amount=20, day=50 + 13.5 / 24, channel="web"):
    """Three payments by u0, whose habits are the defaults."""
    return [("u0", receiver, amount + n, day + n / 200, channel) for n in range(3)]


@pytest.mark.parametrize(
    ("signal", "change", "words"),
    [
        ("jump in amounts sent", {"amount": 400}, "sent 1,203 in 3 payments on 20 February"),
        ("new counterparties sent", {"receiver": "shop9"}, "to 1 receiver, which it seldom"),
        ("unusual hours", {"day": NIGHT}, "between 01:00 and 01:14"),
        ("new channel", {"channel": "app"}, "starting with channel app"),
    ],
)
def test_an_episode_departs_from_habit_in_a_way_that_is_normal_for_others(signal, change, words):
    seen = Observed.in_rows(*HABITS, *episode(**change), columns=COLUMNS)
    assert seen.top(signal) == {"u0"}
    assert seen.rows(signal, "u0").index.tolist() == [len(HABITS) + n for n in range(3)]
    assert words in seen.phrase(signal, "u0")
    unchanged = Observed.in_rows(*HABITS, *episode(), columns=COLUMNS)
    assert unchanged.value(signal)["u0"] < seen.value(signal)["u0"] / 10


def test_departures_add_up_and_a_hurry_is_a_spree():
    def strength(rows):
        seen = Observed.in_rows(*HABITS, *rows, columns=COLUMNS)
        return np.array([seen.value(name)["u0"] for name in ("change sent", "spree")])

    takeover = episode("shop9", 400, NIGHT, "app")
    slow = [(*row[:3], NIGHT + n, row[4]) for n, row in enumerate(takeover)]
    assert (strength(takeover) > strength(episode(amount=400))).all()
    change, spree = strength(slow) / strength(takeover)
    assert spree < change < 1


def test_the_median_in_a_phrase_leaves_out_empty_amounts():
    usual = [("a", "shop0", 20 if n % 3 == 0 else None, n / 10, "web") for n in range(45)]
    seen = Observed.in_rows(*HABITS, *usual, ("a", "shop0", 5000, 50, "web"), columns=COLUMNS)
    assert seen.phrase("jump in amounts sent", "a").endswith("its median is 20")


def test_a_change_is_put_into_words_without_amounts():
    rows = [(*row[:2], *row[3:]) for row in (*HABITS, *episode("shop9", 20, NIGHT, "app"))]
    graph = graph_of_rows(*rows, columns=("sender", "receiver", "day", "channel"))
    reasons = Detector.pretrained().score(graph, top=5).set_index("node_id")["reason"]
    assert "3 events on 20 February 2024" in reasons["u0"]
