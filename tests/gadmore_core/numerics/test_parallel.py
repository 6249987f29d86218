from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from threadpoolctl import threadpool_info, threadpool_limits

from gadmore_core import Graph
from gadmore_core.evidence import measure_evidence
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.numerics.parallel import filled, one_blas_thread, over_blocks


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


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_blas_gets_its_threads_back_when_the_last_of_two_overlapping_callers_leaves():
    """The second caller used to take the first one's limit for the original, and restore that."""
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(1) as other_thread:
        first.__enter__()
        other_thread.submit(second.__enter__).result()
        first.__exit__(None, None, None)
        during = blas_threads()
        other_thread.submit(second.__exit__, None, None, None).result()
        assert (during, blas_threads()) == ({1}, {2})
