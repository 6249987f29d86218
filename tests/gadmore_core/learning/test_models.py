"""The trees against LightGBM's own predictions, and the guards against leaking labels."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from gadmore_core import Detector, Graph
from gadmore_core.learning import KnownNodes, _trees
from gadmore_core.learning._contacts import Contacts
from gadmore_core.learning._examples import Rows
from gadmore_core.learning._linear import linear_weights
from gadmore_core.learning._model import Model, summed
from gadmore_core.learning._voters import forest_voter, linear_voter


def rows_of(seed, count, width=6, is_random=False):
    rng = np.random.default_rng(seed)
    values = rng.integers(256, size=(count, width), dtype=np.uint8)
    labels = rng.random(count) < (0.3 if is_random else (values[:, 0] > 150) * 0.7 + 0.1)
    return Rows(values, labels, np.ones(count), np.ones(count, bool))


@pytest.mark.parametrize("leaves", [2, 20, 128])
def test_the_arrays_predict_what_lightgbm_does(leaves):
    rows, unseen = rows_of(0, 3000), rows_of(1, 40_000).values
    booster = _trees._booster(
        rows, {"objective": "binary", "num_leaves": leaves, "min_data_in_leaf": 2}
    )
    for _ in range(10):
        booster.update()
    model = Model(np.zeros(6, np.float32), _trees._as_arrays(booster, np.arange(6)))
    expected = booster.predict(unseen.astype(float), raw_score=True)
    assert model(unseen.T.copy()) == pytest.approx(expected, abs=1e-5)
    linear = Model(np.arange(6, dtype=np.float32), _trees.joined([]))
    both = summed([(2, model), (0.5, linear)])(unseen.T.copy())
    assert both == pytest.approx(2 * expected + unseen @ np.arange(6) / 2, abs=1e-3)


@pytest.mark.parametrize(("count", "width"), [(200, 6), (20, 60)])
def test_the_linear_model_is_a_ridge_regression(count, width):
    rows = rows_of(0, count, width)
    values = rows.values.astype(float)
    correlation = np.abs(np.corrcoef(rows.labels, values.T)[0, 1:])
    scale = correlation / (values.std(axis=0) + 25)
    ridge = Ridge(alpha=2 * (values * scale).var(axis=0).sum()).fit(values * scale, rows.labels)
    assert linear_weights(rows, np.ones(width)) == pytest.approx(
        scale * ridge.coef_, rel=2e-3, abs=1e-8
    )


@pytest.mark.parametrize("is_random", [True, False])
def test_held_out_ranks_show_skill_only_where_there_is_some(is_random):
    rows, crowd, view = rows_of(0, 300, 40, is_random), rows_of(1, 500, 40).values, np.arange(40)
    for voter in (
        linear_voter(rows, view, np.ones(40), crowd),
        forest_voter(rows, view, crowd, is_thorough=True),
    ):
        assert roc_auc_score(rows.labels, voter.model(rows.values.T.copy())) > 0.65
        skill = roc_auc_score(rows.labels, -voter.above)
        assert skill < 0.6 if is_random else skill > 0.75


@pytest.mark.parametrize("seed", range(3))
def test_a_nodes_own_verdict_never_reaches_its_features(seed):
    rng = np.random.default_rng(seed)
    edges = np.hstack([rng.integers(80, size=(2, 200)), [np.zeros(79), np.arange(1, 80)]])
    examined = Detector.pretrained().examine(Graph(x=np.empty((80, 0)), edge_index=edges))
    contacts = Contacts(examined.analysed.adjacency, examined.assessment.evidence)
    nodes, labels = np.arange(10, 50), np.arange(40) % 3 == 0
    swapped = labels.copy()
    swapped[[0, 5]] = labels[[5, 0]]  # These two are in one fold, and the classes keep their sizes.
    before, after = (contacts.features(KnownNodes(nodes, own)) for own in (labels, swapped))
    assert np.array_equal(before[:, [10, 15]], after[:, [10, 15]])
    assert not np.array_equal(before, after)
