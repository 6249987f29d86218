"""The service's processes, each with a log of its own."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import httpx

from data_contracts.errors import GadmoreError, UserError
from flows.home import home
from gadmore_app.own_process import child_python_path
from gadmore_app.service import children

HOST = "127.0.0.1"

_START_SECONDS = 300
_SHOWN_LINES = 15


def log_folder() -> Path:
    folder = home() / "logs"
    folder.mkdir(exist_ok=True)
    return folder


def listening_on(port: int, flag: str) -> socket.socket:
    """A server's socket on this machine alone. `flag` is the option that chooses another port."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(
            f"cannot use port {port} ({os.strerror(error.errno or 0)}); stop what is using it, or "
            f"choose another with {flag}"
        ) from None


def local_client() -> httpx.Client:
    user, _, password = os.environ.get("PREFECT_SERVER_API_AUTH_STRING", "").partition(":")
    # Plain HTTP, so it need not load the certificates, which takes longer than a request.
    return httpx.Client(auth=(user, password), trust_env=False, verify=False, timeout=30)


def answers(url: str) -> bool:
    with suppress(httpx.TransportError), local_client() as client:
        return client.get(url).is_success
    return False


class Process:
    """Runs a Python module until it ends or the block does."""

    def __init__(self, name: str, arguments: Sequence[object], env: Mapping[str, str]) -> None:
        self.name, self.log = name, log_folder() / f"{name}.log"
        with suppress(FileNotFoundError):
            self.log.replace(self.log.with_suffix(".log.1"))
        python = {"PYTHONPATH": child_python_path(), "PYTHONUNBUFFERED": "1"}
        with self.log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", *map(str, arguments)],
                env={**os.environ, **env, **children.mark(name), **python},
                cwd=self.log.parent,  # where no folder called flows can hide ours
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C reaches us alone, and we stop them in order
            )

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        children.stop_children(self.name)

    def check_running(self) -> None:
        if self._process.poll() is not None:
            raise self._failure(f"stopped with status {self._process.returncode}")

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            self.check_running()
            if time.monotonic() > deadline:
                raise self._failure(f"did not start within {_START_SECONDS} s")
            time.sleep(0.05)

    def wait_for_success(self) -> None:
        if self._process.wait():
            raise self._failure("failed")

    def _failure(self, what: str) -> GadmoreError:
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        return GadmoreError(
            "\n".join([f"{self.name} {what}. The end of {self.log}:", *lines[-_SHOWN_LINES:]])
        )
