"""gadmore's servers, started on 127.0.0.1 as a user would start them."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from benchmarks.speed._processes import Cost, MeasurementError, Result, script

_HOST = "127.0.0.1"
_START_SECONDS = 300
_INTERVAL = 0.1  # seconds between looks at a server


class Server(NamedTuple):
    process: psutil.Process
    url: str

    def cost_of(self, request: Callable[[], Result]) -> tuple[Cost, Result]:
        """The request's time, and the most memory that one of the server's processes held."""
        start, peak = time.perf_counter(), 0
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(request)
            while not answer.done():
                with suppress(psutil.NoSuchProcess):
                    family = [self.process, *self.process.children(recursive=True)]
                    peak = max(peak, *(member.memory_info().rss for member in family))
                wait([answer], _INTERVAL)
        return Cost(time.perf_counter() - start, peak / 2**30), answer.result()


@contextmanager
def gadmore_up(log: Path) -> Iterator[Server]:
    """Its address is that of Prefect's API."""
    prefect, mlflow = _free_ports()
    command = ["gadmore", "up", "--prefect-port", prefect, "--mlflow-port", mlflow]
    with _running(command, {}, log, lambda: b"\nReady" in log.read_bytes()) as process:
        yield Server(process, f"http://{_HOST}:{prefect}/api")


@contextmanager
def served_champion(home: Path, log: Path) -> Iterator[Server]:
    port, _ = _free_ports()
    command = ["mlflow", "models", "serve", "-m", "models:/gadmore@champion"]
    command += ["--env-manager", "local", "-h", _HOST, "-p", port]
    env, url = {"MLFLOW_TRACKING_URI": f"sqlite:///{home / 'mlflow.db'}"}, f"http://{_HOST}:{port}"
    with _running(command, env, log, lambda: _answers(f"{url}/ping")) as process:
        yield Server(process, f"{url}/invocations")


@contextmanager
def _running(
    command: list[str], env: dict[str, str], log: Path, is_ready: Callable[[], bool]
) -> Iterator[psutil.Process]:
    path = os.pathsep.join([str(script(command[0]).parent), os.environ["PATH"]])
    with log.open("wb") as output:
        process = psutil.Popen(
            command,
            env={**os.environ, **env, "PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                last_lines = log.read_text(encoding="utf-8").splitlines()[-3:]
                raise MeasurementError(f"{command[0]} did not start: {' '.join(last_lines)}")
            time.sleep(_INTERVAL)
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def _free_ports() -> tuple[str, str]:
    with socket.create_server((_HOST, 0)) as first, socket.create_server((_HOST, 0)) as second:
        return str(first.getsockname()[1]), str(second.getsockname()[1])


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False
