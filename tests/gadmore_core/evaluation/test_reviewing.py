import numpy as np
import pytest

from gadmore_core import Detector
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.evaluation.reviewing import cross_validated, found, review_pool
from gadmore_core.learning import KnownNodes
from tests.support import planted_graph

CASES = KnownNodes(np.arange(1000), np.arange(1000) >= 582)


def test_a_pool_has_every_normal_node_and_three_per_cent_anomalies():
    pool = review_pool(CASES, np.random.default_rng(0))
    assert (len(pool.nodes), pool.labels.sum()) == (600, 18)
    assert np.array_equal(pool.labels, pool.nodes >= 582)


def test_a_queue_sees_only_the_verdicts_so_far():
    pool, sizes = review_pool(CASES, np.random.default_rng(0)), []

    def queue(known):
        sizes.append(len(known.nodes))
        return CASES.nodes if len(known.nodes) < 50 else -CASES.nodes

    assert found(queue, pool)[[49, 58, 67, 99]].tolist() == [0, 0.5, 1, 1]
    assert sizes == list(range(0, 100, 10))


@pytest.mark.parametrize("is_learnable", [True, False])
def test_cross_validation_does_not_see_the_labels_that_it_ranks(is_learnable):
    graph, rng = planted_graph(num_nodes=600).graph, np.random.default_rng(0)
    values = graph.x[:, 0] if is_learnable else rng.random(600)
    cases = KnownNodes(np.arange(600), values > np.quantile(values, 0.8))
    ranks = cross_validated(Detector.pretrained().study(graph), cases, rng)
    auroc = detection_metrics(ranks, cases.labels)["auroc"]
    assert auroc > 0.95 if is_learnable else abs(auroc - 0.5) < 0.08
