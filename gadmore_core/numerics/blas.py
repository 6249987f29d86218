"""A limit on BLAS's threads that several callers can hold at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import OpenBLASController, ThreadpoolController


class SharedLimit:
    """Holds BLAS to one thread until the last caller leaves, and then restores its own number."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders: list[int] = []  # A thread is listed once for each block that it is in.
        self._original: list[tuple[Any, int]] = []

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold the limit during the block."""
        process_wide, per_thread = _libraries()
        with self._lock:
            if not self._holders:
                self._original = [(library, library.num_threads) for library in process_wide]
                _set_threads([(library, 1) for library in process_wide])
            self._holders.append(threading.get_ident())
        try:
            with per_thread.limit(limits=1):
                yield
        finally:
            with self._lock:
                self._holders.remove(threading.get_ident())
                self._restore_if_free()

    def forget_other_threads(self) -> None:
        """Call this in a forked child, where only the thread that forked can leave its blocks."""
        self._lock = threading.Lock()
        self._holders = [holder for holder in self._holders if holder == threading.get_ident()]
        self._restore_if_free()

    def _restore_if_free(self) -> None:
        if self._original and not self._holders:
            _set_threads(self._original)
            self._original = []


def _set_threads(counts: list[tuple[Any, int]]) -> None:
    for library, count in counts:
        library.set_num_threads(count)
    # Otherwise threadpoolctl would ignore the next change, if another thread made it.
    OpenBLASController.clear_controlling_thread()


@cache
def _libraries() -> tuple[list[Any], ThreadpoolController]:
    """Return the libraries that have one limit for the process, and those with one per thread."""
    import scipy.linalg  # noqa: F401  # It brings a BLAS of its own, which must be found too.

    blas = ThreadpoolController().select(user_api="blas")
    per_thread = blas.select(internal_api="mkl", threading_layer="openmp")  # Either is enough.
    others = [one for one in blas.lib_controllers if one not in per_thread.lib_controllers]
    return others, per_thread
