import numpy as np
import pytest
from scipy import stats

from gadmore_core.numerics.column_statistics import means_and_spreads, quantiles, sorted_and_ranked


def test_equal_values_share_their_middle_quantile():
    assert quantiles(np.array([5, 1, 5, 9])).tolist() == [0.5, 0.125, 0.5, 0.875]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_ranks_match_scipys_across_signs_ties_and_both_zeros(dtype):
    values = np.random.default_rng(0).standard_normal(500).round(1)
    column = np.append(values, [0.0, -0.0, 1e-42, -1e16]).astype(dtype)
    ordered, ranks = sorted_and_ranked(column)
    np.testing.assert_array_equal(ordered, np.sort(column))
    np.testing.assert_array_equal(ranks, 2 * stats.rankdata(column) - 1)


def test_a_spread_survives_a_large_mean_and_a_constant_has_none():
    noise = np.random.default_rng(0).standard_normal(100_000)
    x = np.column_stack([1e6 + noise, np.full(len(noise), 0.1)]).astype(np.float32)
    means, spreads = means_and_spreads(x)
    np.testing.assert_allclose(means, x.mean(axis=0, dtype=np.float64))
    assert spreads.tolist() == [pytest.approx(x[:, 0].std(dtype=np.float64)), 0]
