"""Running a flow from the command line, on a private Prefect server unless one is named."""

import os
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

from filelock import FileLock

from flows import children
from flows.home import home, lock_file, room_at_home
from flows.progress import log, show_log_lines


def run_flow(entrypoint: str, **parameters: Any) -> Any:
    """Run the flow at `module:name`. Prefect must not have been imported yet."""
    # Our own lines go to the terminal and to Prefect's UI; Prefect's go only to its UI.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", log.name)
    show_log_lines()
    with room_at_home():
        if os.environ.get("PREFECT_API_URL"):
            return resolve_name(entrypoint)(**parameters)
        with _on_private_server(entrypoint) as flow:
            return flow(**parameters)


@contextmanager
def _on_private_server(entrypoint: str) -> Iterator[Callable[..., Any]]:
    log.info("Starting Prefect")
    children.stop_orphans()
    _configure_private_server()
    from prefect.server.api.server import SubprocessASGIServer
    from prefect.settings import PREFECT_API_URL, temporary_settings

    server = SubprocessASGIServer()
    # A first start migrates the database, which two processes must not do together.
    with FileLock(lock_file("prefect")), ThreadPoolExecutor(1) as pool:
        started = pool.submit(server.start)
        flow = resolve_name(entrypoint)  # the server takes seconds, and so do these imports
        started.result()
    # Named outright, so that Dask workers report to it and do not start servers of their own.
    with temporary_settings({PREFECT_API_URL: server.api_url}):
        yield flow


def _configure_private_server() -> None:
    password = f"gadmore:{secrets.token_hex(16)}"
    os.environ.update(
        children.mark("private server"),
        PREFECT_SERVER_EPHEMERAL_ENABLED="true",
        # Prefect's defaults let any web page or local user drive the server.
        PREFECT_SERVER_API_AUTH_STRING=password,
        PREFECT_API_AUTH_STRING=password,
        PREFECT_SERVER_CORS_ALLOWED_ORIGINS="",
    )
    os.environ.setdefault("PREFECT_HOME", str(home() / "prefect"))
    os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "300")
