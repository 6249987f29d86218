"""Which column, if any, is what one party thinks of the other."""

import numpy as np
import pytest

from gadmore_core.reading import read_graph
from tests.payments import payments

PAID = payments()
ENDS, STARS = PAID[["sender", "receiver"]], np.resize([5, 4, 5, 1, 3], len(PAID))


@pytest.mark.parametrize("table", [ENDS, PAID], ids=["alone", "beside an amount"])
@pytest.mark.parametrize("name", ["rating", "Stars", "review_score", "vote", "trust"])
def test_a_rating_is_known_by_its_name(table, name):
    graph = read_graph(table.assign(**{name: STARS}))
    records = graph.records
    assert records.rating.values.tolist() == STARS.tolist()
    assert (records.amount is None, records.other_edge_columns) == (table is ENDS, ())
    assert f"{name} is a rating, in which higher is better" in str(graph.audit)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("risk_score", STARS),
        ("credit_rating", STARS),
        ("vote_count", STARS),
        ("avg_rating", STARS),
        ("rate", STARS),
        ("score", np.random.default_rng(0).random(len(PAID))),
        ("rating", 5),
        ("rating", np.resize(["good", "bad"], len(PAID))),
    ],
)
def test_other_columns_are_no_rating(name, values):
    assert read_graph(PAID.assign(**{name: values})).records.rating is None


def test_the_user_can_name_a_rating_or_leave_it_out():
    named = read_graph(ENDS.assign(points=STARS), amount="points", amount_kind="rating").records
    assert (named.rating.name, named.amount) == ("points", None)
    assert read_graph(PAID.assign(rating=STARS), exclude="rating").records.rating is None
