import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from gadmore_core.numerics.adjacency import undirected_adjacency
from gadmore_core.scoring.practice import CommunitySettings, community_graph


@pytest.mark.parametrize(("homophily", "expected"), [(1.0, 4), (0.5, 1)])
def test_homophily_decides_whether_communities_are_linked(homophily, expected):
    settings = CommunitySettings(num_communities=4, mean_degree=20, homophily=homophily)
    graph = community_graph(settings, np.random.default_rng(0))
    assert connected_components(undirected_adjacency(graph))[0] == expected
    assert 2 * graph.num_edges / graph.num_nodes == pytest.approx(20, rel=0.02)
