"""What the learner sees, against independent calculations."""

import numpy as np
import pytest
from scipy import sparse, stats

from gadmore_core.learning._event_summaries import event_sources
from gadmore_core.learning._ranks import ranks
from gadmore_core.learning._surroundings import among_neighbours
from tests.support import graph_of_rows


def test_ranks_share_ties_and_set_missing_values_apart():
    found = ranks(np.array([5, np.nan, -np.inf, 5, 9]))
    assert found.tolist() == [140, 0, 53, 140, 227]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("offset", [0, 1.7e9], ids=["numbers", "dates"])
def test_ranks_are_quantiles_whatever_the_scale(seed, offset):
    rng = np.random.default_rng(seed)
    values = offset + rng.lognormal(5, 3, 5000) * rng.choice([-1, 1], 5000)
    expected = 24 + 232 * (stats.rankdata(values) - 0.5) / len(values)
    assert np.abs(ranks(values) - expected).max() < 2


@pytest.mark.parametrize("with_own", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_neighbours_statistics_agree_with_brute_force(seed, with_own):
    rng = np.random.default_rng(seed)
    links = np.triu(rng.random((150, 150)) < 0.02, 1)
    links |= links.T
    columns = (rng.integers(24, 256, (40, 150)) * (rng.random((40, 150)) < 0.7)).astype(np.uint8)
    means, highest, lowest = (np.empty((count, 150), np.uint8) for count in (40, 35, 35))
    among_neighbours(sparse.csr_array(links), columns, means, highest, lowest, with_own=with_own)
    np.fill_diagonal(links, with_own)
    seen = np.ma.masked_equal(columns[:, None, :] * links, 0)
    assert np.array_equal(highest, seen.max(axis=2).filled(0)[:35])
    assert np.array_equal(lowest, seen.min(axis=2).filled(0)[:35])
    expected = seen.mean(axis=2).filled(np.nan).astype(np.float32)
    assert np.array_equal(means, [ranks(column) for column in expected])


def test_events_are_summed_up_for_each_side():
    rows = [("a", "b", 10, "cash"), ("a", "c", 20, "card"), ("b", "c", 30, "cash")]
    graph = graph_of_rows(*rows, columns=("sender", "receiver", "amount", "channel"))
    found = {name: values().tolist() for name, values in event_sources(graph)}
    low, middle, high = ranks(np.array([10.0, 20, 30])).tolist()
    assert found["mean amount sent"][:2] == [(low + middle) / 2, high]
    assert found["highest amount received"][1:] == [low, high]
    assert found["share of channel = cash sent"][:2] == [1.5, 2]  # 1 is never, and 2 is always.
    assert np.isnan(found["mean amount sent"][2])
