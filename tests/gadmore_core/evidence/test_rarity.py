import numpy as np
import pytest
from scipy import stats

from gadmore_core.evidence._rarity import tempered

NORMAL = stats.norm.ppf(np.linspace(0, 1, 10_002)[1:-1])


def test_normal_scores_keep_about_their_size():
    np.testing.assert_allclose(tempered(NORMAL), NORMAL.clip(-3), atol=0.3)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_is_kept_and_the_positions_do_not_matter(seed):
    z = np.sort(np.random.default_rng(seed).standard_t(2, 1000))
    assert (np.diff(tempered(z)) >= 0).all()
    np.testing.assert_array_equal(tempered(z[::-1]), tempered(z)[::-1])


def test_a_score_counts_for_less_the_more_nodes_have_it_but_never_for_nothing():
    own = [tempered(np.append(NORMAL, [6] * count))[-1] for count in (1, 10, 100, 1000, 100_000)]
    assert (np.diff(own) < 0).all() and own[-1] > 0


def test_unknown_scores_stay_unknown_and_change_no_other():
    found = tempered(np.append(NORMAL, [np.nan] * 5000))
    np.testing.assert_array_equal(found, np.append(tempered(NORMAL), [np.nan] * 5000))


@pytest.mark.parametrize("z", [[], [0.0], [1e30, -1e30], [2.0] * 3])
def test_any_scores_give_finite_ones_of_the_same_sign(z):
    found = tempered(np.array(z))
    assert np.isfinite(found).all() and np.array_equal(np.sign(found), np.sign(z))
