"""Work in a process of its own, so that its peak memory is its own and its death is survived.

A child's peak memory starts at its parent's. So all work is forked from a small server process,
and this module imports only the standard library.
"""

import multiprocessing
import resource
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")


class Cost(NamedTuple):
    seconds: float
    peak_gib: float


class MeasurementError(Exception):
    pass


class CutOffError(MeasurementError):
    pass


def script(name: str) -> Path:
    """A command that was installed beside this Python."""
    return Path(sysconfig.get_path("scripts")) / name


def command_cost(*command: str | Path) -> Cost:
    """From start to exit, with the peak memory of the command's largest process."""
    return isolated(_run, command)


def isolated(work: Callable[..., Result], *arguments: Any) -> Result:
    context = multiprocessing.get_context("forkserver")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(sender, work, arguments))
    process.start()
    sender.close()
    try:
        answer = receiver.recv()
    except EOFError:
        process.join()
        error = CutOffError if process.exitcode == -signal.SIGALRM else MeasurementError
        raise error(_ending(process.exitcode or 0)) from None
    finally:
        process.join()
    if isinstance(answer, MeasurementError):
        raise answer
    return answer


@contextmanager
def cut_off_after(seconds: float) -> Iterator[None]:
    """For isolated work. The alarm has no handler, so it ends even a long call into C."""
    signal.setitimer(signal.ITIMER_REAL, seconds)
    yield
    signal.setitimer(signal.ITIMER_REAL, 0)


def peak_gib(who: int = resource.RUSAGE_SELF) -> float:
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 2**30


def cause_of(error: BaseException) -> str:
    text = " ".join(str(error).split())
    return text if isinstance(error, MeasurementError) else f"{type(error).__name__}: {text}"


def _answer(sender: Connection, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    try:
        sender.send(work(*arguments))
    except (Exception, SystemExit) as error:
        sender.send(MeasurementError(cause_of(error)))


def _run(command: tuple[str | Path, ...]) -> Cost:
    start = perf_counter()
    run = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    cost = Cost(perf_counter() - start, peak_gib(resource.RUSAGE_CHILDREN))
    if run.returncode:
        last_lines = " ".join((run.stderr or run.stdout).splitlines()[-3:])
        raise MeasurementError(
            f"{_ending(run.returncode)} after {cost.seconds:.1f} s, "
            f"at a peak of {cost.peak_gib:.1f} GiB: {last_lines}"
        )
    return cost


def _ending(status: int) -> str:
    return f"killed by {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"
