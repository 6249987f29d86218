"""Work shared between cores. Its division never depends on their number, so nor do the results.

These are plain threads, since NumPy and our compiled loops release the interpreter's lock.
numba's own pool would not survive a fork, or two callers at once.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from data_contracts.graph import Array
from gadmore_core.numerics.blas import SharedLimit
from gadmore_core.numerics.openmp import stop_idle_threads

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_BLOCK_ENTRIES = 2**17  # so that a block's temporaries stay in a core's own cache

_blas_limit = SharedLimit()

if hasattr(os, "register_at_fork"):  # Windows cannot fork.
    os.register_at_fork(before=stop_idle_threads, after_in_child=_blas_limit.forget_other_threads)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread during the block. Several threads may do so at once.

    Our products are too small to share, and BLAS's idle threads spin on the cores that we need.
    """
    with _blas_limit.held():
        yield


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """On as many threads as torch uses."""
    import torch

    items = list(items)
    if len(items) < 2:
        return list(map(work, items))
    with one_blas_thread(), ThreadPoolExecutor(torch.get_num_threads()) as pool:
        return list(pool.map(work, items))


def both(first: Callable[[], _Item], second: Callable[[], _Result]) -> tuple[_Item, _Result]:
    """The results of two jobs, run side by side."""
    jobs: list[Callable[[], Any]] = [first, second]
    one, other = in_parallel(lambda job: job(), jobs)
    return one, other


def over_blocks(
    work: Callable[[slice], _Result], num_rows: int, width: int = 1, min_rows: int = 1
) -> list[_Result]:
    """The results for consecutive slices of rows, each row having `width` entries."""
    step = max(min_rows, _BLOCK_ENTRIES // max(1, width))
    starts = range(0, num_rows, step)
    return in_parallel(work, (slice(start, min(start + step, num_rows)) for start in starts))


def filled(out: Array, rows_of: Callable[[slice], Array], min_rows: int = 1) -> Array:
    """`out`, computed block by block."""

    def fill(rows: slice) -> None:
        out[rows] = rows_of(rows)

    over_blocks(fill, len(out), out[:1].size, min_rows)
    return out
