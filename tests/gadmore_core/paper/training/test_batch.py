import numpy as np
import pytest
import torch

from benchmarks.plain.training import dense_adjacency
from data_contracts.graph import Graph
from gadmore_core.paper.alignment import align
from gadmore_core.paper.options import PaperOptions
from gadmore_core.paper.training import Batch
from tests.support import ALIGNMENT, small_batch


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_is_the_subgraph_that_its_rows_induce(seed):
    whole = small_batch(seed)
    whole.hops[:, 0, 0] = torch.arange(60)
    sample = whole.sample(25, torch.Generator().manual_seed(seed))
    rows = sample.hops[:, 0, 0].long()
    assert len(rows.unique()) == 25
    assert torch.equal(sample.hops, whole.hops[rows])
    assert torch.equal(dense_adjacency(sample), dense_adjacency(whole)[rows][:, rows])


def test_a_graph_without_loops_gets_weightless_ones():
    graph = Graph(x=np.eye(3), edge_index=[[0], [1]])
    aligned = align(graph, ALIGNMENT, PaperOptions(add_self_loops=False))
    batch = Batch.whole(aligned, torch.device("cpu"))
    weights = dict(
        zip(map(tuple, batch.edge_index.T.tolist()), batch.edge_weight.tolist(), strict=True)
    )
    assert weights == {(0, 1): 1, (1, 0): 1, (0, 0): 0, (1, 1): 0, (2, 2): 0}
