import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from gadmore_core.evaluation.intervals import TOP_SIZES, metrics_of, steps_of, with_intervals


def sample(seed, size=1500):
    rng = np.random.default_rng(seed)
    labels = rng.random(size) < 0.1
    return rng.normal(size=size) + labels, labels


@pytest.mark.parametrize("decimals", [0, 1, 12])
@pytest.mark.parametrize("seed", range(3))
def test_the_areas_are_scikit_learns_with_and_without_ties(seed, decimals):
    scores, labels = sample(seed)
    found = metrics_of(steps_of(scores.round(decimals), labels))
    assert found["auroc"] == pytest.approx(roc_auc_score(labels, scores.round(decimals)))
    assert found["auprc"] == pytest.approx(average_precision_score(labels, scores.round(decimals)))


@pytest.mark.parametrize("top", TOP_SIZES)
def test_a_top_is_counted_as_by_hand(top):
    scores, labels = sample(0)
    hits = labels[np.argsort(-scores)[:top]].sum()
    found = metrics_of(steps_of(scores, labels))
    assert found[f"precision@{top}"] == pytest.approx(hits / top)
    assert found[f"recall@{top}"] == pytest.approx(hits / labels.sum())


def test_a_top_that_ends_in_a_tie_gets_its_share_whatever_the_order():
    # Ten anomalies lead. The other ten places fall in a tie of 40 nodes with 4 anomalies.
    scores, labels = np.repeat([1.0, 0.0], [10, 40]), np.arange(50) < 14
    found = metrics_of(steps_of(scores, labels))
    assert found["precision@20"] == pytest.approx(11 / 20)
    assert (found["precision@100"], found["recall@100"]) == (pytest.approx(14 / 50), 1)


def test_the_intervals_cover_the_true_auroc_about_as_often_as_they_claim():
    true_auroc = 0.7602  # two unit normal distributions, one standard deviation apart
    rows = [with_intervals(steps_of(*sample(seed, 500))).iloc[0] for seed in range(100)]
    assert {row["metric"] for row in rows} == {"auroc"}
    assert 88 <= sum(row["low"] <= true_auroc <= row["high"] for row in rows) <= 99
