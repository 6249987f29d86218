import numpy as np
import pytest
from scipy import sparse

from gadmore_core.numerics.adjacency import undirected_adjacency
from gadmore_core.scoring.practice import CommunitySettings, community_graph, inject_anomalies


@pytest.mark.parametrize("words_per_node", [0, 20])
@pytest.mark.parametrize("seed", range(3))
def test_labels_mark_exactly_the_clique_and_the_swapped_rows(seed, words_per_node):
    rng = np.random.default_rng(seed)
    normal = community_graph(CommunitySettings(num_nodes=400, words_per_node=words_per_node), rng)
    planted = inject_anomalies(normal, 1, rng)

    swapped = sparse.csr_array(planted.graph.x != normal.x).sum(axis=1) > 0
    clique = np.flatnonzero(planted.labels & ~swapped)
    assert (swapped.sum(), len(clique), planted.labels.sum()) == (15, 15, 30)
    assert undirected_adjacency(planted.graph)[clique][:, clique].sum() == 15 * 14
    assert planted.graph.num_edges == normal.num_edges + 15 * 14 // 2
