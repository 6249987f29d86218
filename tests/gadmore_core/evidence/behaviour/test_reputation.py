import numpy as np
import pandas as pd
import pytest

from tests.gadmore_core.evidence.observed import Observed


def ratings(*more):
    """Each user rates six of twenty products, with 3, 4 or 5 stars."""
    rng = np.random.default_rng(0)
    rows = [
        (f"u{user}", f"p{product}", rng.choice([3, 4, 4, 5]))
        for user in range(30)
        for product in rng.choice(20, 6, replace=False)
    ]
    return pd.DataFrame([*rows, *more], columns=["user", "product", "rating"])


def test_the_values_agree_with_pandas():
    table = ratings(("u0", "only", 1))
    seen, by_product = Observed.in_table(table), table.groupby("product")["rating"]
    others = (by_product.transform("sum") - table["rating"]) / (by_product.transform("size") - 1)
    at_ends = [(table["rating"] == end).groupby(table["user"]).mean() for end in (1, 5)]
    for name, expected in {
        "rated low": by_product.mean(),
        "extreme ratings": np.maximum(*at_ends),
        "disagreement": (table["rating"] - others).abs().groupby(table["user"]).mean(),
    }.items():
        pd.testing.assert_series_equal(
            seen.value(name).dropna().sort_index(), expected, check_names=False, check_dtype=False
        )


def test_many_low_ratings_say_more_than_one():
    table = ratings(*((f"u{n}", "scam", 1) for n in range(6)), ("u7", "unlucky", 1))
    seen = Observed.in_table(table)
    assert seen.top("rated low") == {"scam"} and seen.top("rated low", 2) == {"scam", "unlucky"}
    assert seen.phrase("rated low", "scam").startswith(
        "received 6 ratings with a mean rating of 1,"
    )


@pytest.mark.parametrize(("stars", "signal"), [(5, "extreme ratings"), (1, "disagreement")])
def test_a_paid_rater_stands_out(stars, signal):
    seen = Observed.in_table(ratings(*(("paid", f"p{n}", stars) for n in range(8))))
    assert seen.top(signal) == seen.top("extreme ratings") == {"paid"}
    assert seen.phrase("extreme ratings", "paid").startswith(f"gave rating {stars} in 8 of 8 rat")


def test_a_rater_is_not_among_the_others_that_it_is_compared_with():
    """Otherwise it could agree with them by rating the same product again and again."""
    table = ratings(*[("stuffer", "own", 5)] * 9, ("u0", "own", 1))
    assert Observed.in_table(table, keep_repeats=True).value("disagreement")["stuffer"] == (
        pytest.approx(4)
    )


def test_ratings_that_are_all_the_same_say_nothing():
    signals = Observed.in_table(ratings().assign(rating=5)).signals.values()
    assert "reputation" not in {signal.kind for signal in signals}
