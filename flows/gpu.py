"""Tasks that share a GPU take turns on it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from filelock import FileLock

from flows.home import lock_file


@contextmanager
def gpu_turn() -> Iterator[None]:
    """Each card has its own lock, so workers with different cards never wait for each other."""
    if not torch.cuda.is_available():
        yield
        return
    with FileLock(lock_file(f"gpu-{torch.cuda.get_device_properties(0).uuid}")):
        try:
            yield
        finally:
            torch.cuda.empty_cache()  # or the next process would find the memory still taken
