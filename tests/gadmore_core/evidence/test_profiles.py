import numpy as np
import pytest
from scipy import special, stats

from gadmore_core.evidence._profiles import profiles_of


@pytest.mark.parametrize("num_nodes", [2, 3, 11, 500])
def test_column_profiles_match_their_definitions(num_nodes):
    x = np.random.default_rng(num_nodes).standard_normal((num_nodes, 3), dtype=np.float32)
    x[1:, 1] = 0
    x[1:, 2] = x[1:, 2].round()
    profiles = profiles_of(np.insert(x, 1, 7, axis=1))
    shares = (stats.rankdata(x, axis=0) - 0.5) / num_nodes
    distances = np.abs(x - np.median(x.astype(np.float64), axis=0))
    units = [np.quantile(column[column > 0], 0.9) for column in distances.T]
    # The components are a rotation of the centred quantiles, so they keep every inner product.
    centred, components = shares - shares.mean(axis=0), profiles.components
    np.testing.assert_allclose(components @ components.T, centred @ centred.T, atol=1e-6)
    np.testing.assert_allclose(profiles.peak, (distances / units).max(axis=1))
    rarity = np.linalg.norm(special.ndtri(shares), axis=1)
    np.testing.assert_allclose(profiles.rarity, rarity, rtol=1e-6)
