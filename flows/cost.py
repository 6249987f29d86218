"""The time and the memory that some work takes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import psutil

_INTERVAL = 0.02  # seconds between readings


@contextmanager
def measured() -> Iterator[dict[str, float]]:
    """Yields a dict that afterwards holds `seconds`, and the whole process's `peak_gib`."""
    process, done, start = psutil.Process(), threading.Event(), perf_counter()
    cost = {"peak_gib": 0.0}

    def read() -> None:
        cost["peak_gib"] = max(cost["peak_gib"], process.memory_info().rss / 2**30)

    def watch() -> None:
        while not done.wait(_INTERVAL):
            read()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield cost
        read()
    finally:
        done.set()
        watcher.join()
    cost["seconds"] = perf_counter() - start
