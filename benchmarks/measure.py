"""Clocks and memory readings."""

import multiprocessing
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

import torch


def best_seconds(work: Callable[[], object], repeats: int) -> float:
    readings = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        readings.append(perf_counter() - start)
    return min(readings)


def seconds_and_peak_gib(work: Callable[[], object]) -> tuple[float, float]:
    """Run `work` in a new process. A child's peak starts at its parent's, so call this early."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, work).result()


def _measure(work: Callable[[], object]) -> tuple[float, float]:
    seconds = best_seconds(work, repeats=1)
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30
