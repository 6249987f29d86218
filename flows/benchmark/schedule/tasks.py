"""What the schedule needs of Prefect: processes for trials side by side, and a progress bar."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from typing import Any, cast
from uuid import UUID

import httpx
import torch
from prefect.artifacts import create_progress_artifact, update_progress_artifact
from prefect.task_runners import ProcessPoolTaskRunner
from prefect.utilities.callables import get_call_parameters

from data_contracts.wording import counted
from flows.benchmark.plan import Plan
from flows.benchmark.schedule.workload import best_process_count
from flows.cluster import SCHEDULER_VARIABLE
from flows.progress import hide_progress, log
from flows.tasks import Submit, fan_out


@contextmanager
def workers_for(plan: Plan) -> Iterator[Submit]:
    """As `fan_out`, which without a cluster uses several processes where that is faster."""
    processes = 1 if os.environ.get(SCHEDULER_VARIABLE) else best_process_count(plan)
    with fan_out() if processes == 1 else _side_by_side(processes) as submit:
        yield submit


@contextmanager
def _side_by_side(processes: int) -> Iterator[Submit]:
    threads = max(1, torch.get_num_threads() // processes)
    log.info("Running %d trials at a time, each on %s", processes, counted(threads, "thread"))
    others = set(multiprocessing.active_children())
    with ProcessPoolTaskRunner(processes, initializer=_start_worker, initargs=(threads,)) as runner:

        def submit(task: Any, /, *args: Any, **kwargs: Any) -> Callable[[], Any]:
            return runner.submit(task, get_call_parameters(task.fn, args, kwargs)).result

        try:
            yield submit
        except BaseException:
            # Otherwise the pool would wait for its trainings. The cache survives a kill.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start_worker(threads: int) -> None:
    """The flow draws the bars and answers Ctrl-C. If it is killed, its workers end too."""
    torch.set_num_threads(threads)
    hide_progress()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_the_flow() -> None:
        cast("BaseProcess", multiprocessing.parent_process()).join()
        os._exit(1)

    threading.Thread(target=end_with_the_flow, daemon=True).start()


def progress_artifact() -> Callable[[float, str], None]:
    """Put a bar on the flow run's page. Returns a function that sets its share and its text."""
    artifact = cast("UUID", create_progress_artifact(0.0, description="Starting the trials"))

    def update(share: float, text: str) -> None:
        with suppress(httpx.HTTPError):  # A busy server is no reason to stop the trials.
            update_progress_artifact(artifact, 100 * share, text)

    return update
