"""Running a flow from the command line, on a private Prefect server unless one is named."""

import os
import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pkgutil import resolve_name
from typing import Any

from filelock import FileLock

from flows.home import home
from flows.progress import log, show_log_lines


def run_flow(entrypoint: str, **parameters: Any) -> Any:
    """Run the flow at `module:name`. Prefect must not have been imported yet."""
    _configure_prefect()
    show_log_lines()
    log.info("Starting Prefect")
    with nullcontext() if os.environ.get("PREFECT_API_URL") else _private_server_starting():
        flow = resolve_name(entrypoint)
    return flow(**parameters)


@contextmanager
def _private_server_starting() -> Iterator[None]:
    """The server takes seconds to start, so the block can import libraries meanwhile."""
    from prefect.server.api.server import SubprocessASGIServer

    # A first start migrates the database, which two processes must not do together.
    with FileLock(home() / ".prefect.lock"), ThreadPoolExecutor(1) as pool:
        started = pool.submit(SubprocessASGIServer().start)
        yield
        started.result()


def _configure_prefect() -> None:
    # Our own lines go to the terminal and to Prefect's UI; Prefect's go only to its UI.
    defaults = {
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
        "PREFECT_LOGGING_EXTRA_LOGGERS": log.name,
    }
    if not os.environ.get("PREFECT_API_URL"):
        password = f"gadmore:{secrets.token_hex(16)}"
        os.environ.update(
            PREFECT_SERVER_EPHEMERAL_ENABLED="true",
            # Prefect's defaults let any web page or local user drive the server.
            PREFECT_SERVER_API_AUTH_STRING=password,
            PREFECT_API_AUTH_STRING=password,
            PREFECT_SERVER_CORS_ALLOWED_ORIGINS="",
        )
        defaults |= {
            "PREFECT_HOME": str(home() / "prefect"),
            "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "300",
        }
    for name, value in defaults.items():
        os.environ.setdefault(name, value)
