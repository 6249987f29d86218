import numpy as np
import pytest
from scipy import sparse

from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.scoring.practice import ANOMALY_KINDS, Source, plant, random_task, subgraph
from gadmore_core.scoring.practice.events import WORLDS
from tests.support import planted_graph


@pytest.mark.parametrize("features", [{}, {"num_features": 200, "words_per_node": 10}])
@pytest.mark.parametrize("kind", ANOMALY_KINDS)
def test_planting_changes_the_labelled_nodes_and_nothing_among_the_others(kind, features):
    normal = planted_graph(num_nodes=600, **features).graph
    task = plant(normal, [kind], 0.05, np.random.default_rng(0))
    rewritten = sparse.csr_array(task.graph.x != normal.x).sum(axis=1) > 0
    tail, head = (undirected_adjacency(task.graph) != undirected_adjacency(normal)).nonzero()
    assert task.labels.sum() == 30
    assert task.labels[rewritten].all()
    assert (task.labels[tail] | task.labels[head]).all()
    assert len({*np.flatnonzero(rewritten), *tail[task.labels[tail]]}) >= 25


@pytest.mark.parametrize("seed", range(12))
def test_a_task_has_a_few_anomalies_and_follows_from_its_seed(seed):
    graphs = (planted_graph(num_nodes=count).graph for count in (400, 30))
    sources = [Source(graph.x, without_loops(undirected_adjacency(graph))) for graph in graphs]
    (task, kinds), (again, _) = (
        random_task(sources, np.random.default_rng(seed)) for _ in range(2)
    )
    if kinds[0] in WORLDS:
        assert 1 <= len(kinds[1:]) <= 3 and 0 < task.labels.mean() < 0.5
    else:
        assert 1 <= len(kinds) <= 3 and 0.01 < task.labels.mean() < 0.09
    assert task.graph.same_as(again.graph)


def test_a_subgraph_renumbers_its_nodes_in_the_order_given():
    graph, nodes = planted_graph().graph, np.arange(200, 0, -2)
    part = subgraph(graph, nodes)
    assert (part.x == graph.x[nodes]).all()
    assert (undirected_adjacency(part) != undirected_adjacency(graph)[nodes][:, nodes]).nnz == 0
