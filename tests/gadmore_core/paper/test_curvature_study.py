import geoopt
import numpy as np
import pytest
import torch

from gadmore_core.paper.curvature_study import CurvatureSettings, CurvedAutoencoder, detector_scores
from tests.support import planted_graph


@pytest.mark.parametrize("curvature", [-1.0, 0.0, 1.0])
def test_training_moves_strangers_further_apart_than_neighbours(curvature):
    graph = planted_graph().graph

    def gap(epochs):
        settings = CurvatureSettings(epochs=epochs, sampled_edges=512)
        points = torch.tensor(CurvedAutoencoder(graph, settings).embedding(curvature, seed=0))
        one, other = points[graph.edge_index]
        distance = geoopt.Stereographic(curvature).dist
        return distance(one, other.roll(100, 0)).mean() / distance(one, other).mean()

    assert gap(30) > max(1.5, gap(0))


def test_each_detector_scores_a_far_point_above_most():
    points = np.random.default_rng(0).standard_normal((200, 2))
    points[0] = 4
    for scores in detector_scores(points, CurvatureSettings(clusters=2), seed=0).values():
        assert scores.argmax() == 0
