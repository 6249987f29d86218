"""Prefect's server as a child process. Starting it imports nothing of Prefect's in this one."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager

from filelock import FileLock

from flows.home import home, lock_file
from gadmore_app.service.processes import HOST, Process, answers


@contextmanager
def starting_prefect(
    name: str, port: int, env: Mapping[str, str], stack: ExitStack
) -> Iterator[Process]:
    """It takes seconds, which the block can use. It is ready afterwards, and ends with `stack`."""
    app = ["uvicorn", "--factory", "gadmore_app.service.apps:prefect_app", "--no-access-log"]
    # A first start migrates the database, which two processes must not do together.
    with FileLock(lock_file("prefect")):
        server = stack.enter_context(Process(name, [*app, "--host", HOST, "--port", port], env))
        yield server
        server.wait_until(lambda: answers(f"http://{HOST}:{port}/api/health"))


def prefect_environment(port: int) -> dict[str, str]:
    """For the server on this port, and for its clients."""
    return {
        "PREFECT_HOME": os.environ.get("PREFECT_HOME", str(home() / "prefect")),
        "PREFECT_API_URL": f"http://{HOST}:{port}/api",
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": f"http://{HOST}:{port}",
    }
