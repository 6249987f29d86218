"""The clock for work done in this process."""

import sys
from collections.abc import Callable
from time import perf_counter


def best_seconds(work: Callable[[], object], repeats: int) -> float:
    readings = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        # Not imported here, since that would add to the peak memory of work that needs no torch.
        if (torch := sys.modules.get("torch")) and torch.cuda.is_available():
            torch.cuda.synchronize()
        readings.append(perf_counter() - start)
    return min(readings)
