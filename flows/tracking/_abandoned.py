"""Runs whose process died. A parent run holds a lock while it lives, and tags its runs with it."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from mlflow import MlflowClient

from data_contracts.errors import UnavailableError
from flows.home import home
from flows.tracking._store import ask

OWNER_TAG = "gadmore.owner"
_LOCK = "lock"


@contextmanager
def ownership() -> Iterator[str]:
    """Yields a value for `OWNER_TAG`. No run that carries it stays running after the block."""
    token = uuid.uuid4().hex
    try:
        with FileLock(_mark(token) / _LOCK):
            yield token
    finally:
        with suppress(UnavailableError):  # the mark then stays, for the next run to find
            end_abandoned_runs()
            shutil.rmtree(_mark(token), ignore_errors=True)


class AbandonedError(UnavailableError):
    """The flow that wanted this work has gone."""


def check_owner(token: str) -> None:
    if _mark(token).exists():
        try:
            FileLock(_mark(token) / _LOCK, timeout=0).acquire().lock.release()
        except Timeout:
            return
    raise AbandonedError("the run that asked for this work was stopped")


def end_abandoned_runs() -> None:
    """Mark as killed this home's runs that nothing is working on. Other homes' runs are left."""
    ask(_sweep)


def _sweep(store: MlflowClient) -> None:
    ids = [
        one.experiment_id for one in store.search_experiments(filter_string="name LIKE 'gadmore%'")
    ]
    running = store.search_runs(ids, "status = 'RUNNING'") if ids else []
    for mark in _mark("").glob("*"):
        if own := [run for run in running if run.data.tags.get(OWNER_TAG) == mark.name]:
            with suppress(Timeout), FileLock(mark / _LOCK, timeout=0):
                for run in own:
                    # Its owner may have finished it since the search.
                    if store.get_run(run.info.run_id).info.status == "RUNNING":
                        store.set_terminated(run.info.run_id, "KILLED")
                shutil.rmtree(mark, ignore_errors=True)


def _mark(token: str) -> Path:
    return home() / "running" / token
