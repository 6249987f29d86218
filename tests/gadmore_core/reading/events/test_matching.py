import networkx as nx
import numpy as np
import pytest

from gadmore_core.reading.events._matching import fingerprints, pairs_within, rows_with_twins


def test_rows_share_a_fingerprint_exactly_when_they_are_equal():
    one = np.array([1, 2, 1, 0.0, -0.0, np.nan, -np.nan, 1])
    other = np.array([2, 1, 2, 5, 5, 5, 5, 3])
    assert rows_with_twins(fingerprints([one, other])).tolist() == [0, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("seed", range(10))
def test_as_many_rows_are_paired_as_any_matching_could(seed):
    rng = np.random.default_rng(seed)
    key, times, is_second = (
        rng.integers(4, size=80),
        rng.integers(40, size=80),
        rng.random(80) < 0.5,
    )
    first, second = pairs = pairs_within([key], is_second, times, 3)
    assert len(np.unique(pairs)) == pairs.size
    assert is_second[second].all() and not is_second[first].any()
    assert (key[first] == key[second]).all() and (np.abs(times[first] - times[second]) <= 3).all()
    fits = (key[:, None] == key) & (np.abs(times[:, None] - times) <= 3)
    possible = nx.from_numpy_array(fits & (is_second[:, None] != is_second))
    assert len(first) == len(nx.max_weight_matching(possible, maxcardinality=True))
