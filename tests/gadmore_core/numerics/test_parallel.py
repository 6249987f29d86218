import numpy as np
import torch

from gadmore_core import Graph
from gadmore_core.evidence import measure_evidence
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.numerics.parallel import filled, over_blocks


def test_blocks_cover_the_rows_once_and_in_order():
    assert over_blocks(lambda rows: (rows.start, rows.stop), 5, 2**16) == [(0, 2), (2, 4), (4, 5)]
    values = np.arange(300_000)
    np.testing.assert_array_equal(filled(values * 0, lambda rows: -values[rows]), -values)


def test_the_number_of_threads_leaves_no_trace_in_the_evidence():
    rng, threads = np.random.default_rng(0), torch.get_num_threads()
    graph = Graph(x=rng.random((20_000, 20)), edge_index=rng.integers(20_000, size=(2, 150_000)))
    adjacency, found = without_loops(undirected_adjacency(graph)), []
    try:
        for count in (1, 3):
            torch.set_num_threads(count)
            found.append(measure_evidence(graph.x, adjacency).signals)
    finally:
        torch.set_num_threads(threads)
    np.testing.assert_equal(*found)
