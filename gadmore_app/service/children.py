"""Processes that gadmore starts. A mark in their environment finds them and all their offspring,
even after their parent was killed."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

import psutil

from flows.home import home

_MARK = "GADMORE_STARTED_BY"
_GRACE_SECONDS = 10


def mark(role: str) -> dict[str, str]:
    """For the environment of a child of this process."""
    owner = {"pid": os.getpid(), "since": psutil.Process().create_time()}
    return {_MARK: json.dumps({"home": str(home()), "role": role, **owner})}


def stop_children(role: str) -> None:
    """Stop the processes that this one started for `role`, with all that they started."""
    own = mark(role)[_MARK]
    _stop([process for process, found in _marked() if found == own])


def stop_orphans() -> None:
    """Stop what a killed command on this home left running."""
    orphans = []
    for process, found in _marked():
        owner = json.loads(found)
        if owner["home"] == str(home()) and not _is_alive(owner["pid"], owner["since"]):
            orphans.append(process)
    _stop(orphans)


def _marked() -> Iterator[tuple[psutil.Process, str]]:
    ours = {process.pid for process in (psutil.Process(), *psutil.Process().parents())}
    for process in psutil.process_iter(["environ"]):
        if process.pid not in ours and (found := (process.info["environ"] or {}).get(_MARK)):
            yield process, found


def _is_alive(pid: int, since: float) -> bool:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        # Its start tells it from a later process with the same number.
        return process.status() != psutil.STATUS_ZOMBIE and abs(process.create_time() - since) < 5
    return False


def _stop(processes: list[psutil.Process]) -> None:
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                stop(process)
        _, processes = psutil.wait_procs(processes, _GRACE_SECONDS)
