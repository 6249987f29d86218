"""Arrow and NumPy release the interpreter's lock, so a table's parts can be worked on at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")

_MIN_ROWS = 20_000  # with fewer, the threads mostly wait for the lock


def in_threads(
    work: Callable[[_Part], _Result], parts: Iterable[_Part], num_rows: int
) -> list[_Result]:
    """Do `work` on each of `parts`, in order. A table of few rows is not worth the threads."""
    if num_rows < _MIN_ROWS:
        return list(map(work, parts))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, parts))
