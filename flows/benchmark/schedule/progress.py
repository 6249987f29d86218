"""How much of a run is done and how long is left, in the terminal, the log and Prefect."""

import contextvars
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from data_contracts.wording import counted
from flows.benchmark.schedule.notes import read_shares, share_file
from flows.benchmark.schedule.tasks import progress_artifact
from flows.benchmark.schedule.workload import Workload
from flows.progress import log, status_bar
from flows.tracking import Run

_BAR_SECONDS, _LOG_SECONDS = 1, 60
_MIN_ELAPSED_SECONDS = 10  # A pace measured over less is mostly the time taken to start.


def summary(
    expected: Workload, shares: Workload, ended: set[tuple[str, int]], elapsed: float
) -> tuple[float, str]:
    """The share of the work that is done, and that in words with the time left.

    Args:
        expected: Each trial's size.
        shares: How far each training has got. A model that came from the cache has no share, and
            so does not flatter the pace.
        ended: The trials that finished, failed or were left out.
        elapsed: Seconds since the trials began.
    """
    worked = sum(expected[trial] * share for trial, share in shares.items())
    left = sum(expected[trial] * (1 - shares.get(trial, 0)) for trial in expected.keys() - ended)
    done = 1 - left / sum(expected.values())
    text = f"{len(ended):,} of {counted(len(expected), 'trial')}, {int(100 * done)}% of the work"
    if left and worked and elapsed >= _MIN_ELAPSED_SECONDS:
        hours, minutes = divmod(max(1, round(elapsed * left / worked / 60)), 60)
        text += f", about {f'{hours} h ' if hours else ''}{minutes} min left"
    return done, text


@contextmanager
def shown_progress(run: Run, expected: Workload) -> Iterator[Callable[..., None]]:
    """Show the progress during the block. Yields a function to call with the trials that end."""
    trials = {share_file(run, *trial): trial for trial in expected}
    shares: Workload = {}
    ended: set[tuple[str, int]] = set()
    lock, stop, in_prefect = threading.Lock(), threading.Event(), progress_artifact()
    start = logged = monotonic()

    def show(*newly_ended: tuple[str, int]) -> None:
        nonlocal logged
        with lock:
            ended.update(newly_ended)
            shares.update({trials[path]: share for path, share in read_shares(run).items()})
            done, text = summary(expected, shares, ended, monotonic() - start)
            in_terminal(done, text)
            if newly_ended or monotonic() - logged >= _LOG_SECONDS:
                logged = monotonic()
                log.info("Done: %s", text)
                in_prefect(done, text)

    def watch() -> None:
        while not stop.wait(_BAR_SECONDS):
            show()

    # The context tells Prefect which flow run the thread's lines belong to.
    watcher = threading.Thread(target=contextvars.copy_context().run, args=[watch])
    with status_bar() as in_terminal:
        watcher.start()
        try:
            yield show
        finally:
            stop.set()
            watcher.join()
