"""The order in which a flow takes up its trials' results."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any


def as_finished(trials: Mapping[str, Sequence[Callable[[], Any]]]) -> Iterator[tuple[str, int]]:
    """Each method and seed as soon as its result can be had, with a method's seeds in order.

    Args:
        trials: For each method, what `Submit` returned for each of its seeds.
    """
    keys = [(method, seed) for method, seeds in trials.items() for seed in range(len(seeds))]
    if all(isinstance(trials[method][seed], partial) for method, seed in keys):
        yield from keys  # These run in this process, and only once their results are wanted.
        return
    finished: SimpleQueue[tuple[str, int]] = SimpleQueue()

    def wait_for(method: str) -> None:
        for seed, result in enumerate(trials[method]):
            with suppress(BaseException):  # The flow meets the error when it asks for the result.
                result()
            finished.put((method, seed))

    for method in trials:
        threading.Thread(target=wait_for, args=[method], daemon=True).start()
    for _ in keys:
        yield _next_of(finished)


def _next_of(queue: SimpleQueue[tuple[str, int]]) -> tuple[str, int]:
    """Wait in short spells. Ctrl-C cannot end an endless wait once MLflow has imported Polars."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=0.2)
