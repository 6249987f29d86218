"""Running a flow from the command line, on a private Prefect server unless one is named."""

import os
import secrets
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from typing import Any

from flows import children
from flows.home import room_at_home
from flows.progress import log, show_log_lines
from flows.service.prefect_server import prefect_environment, starting_prefect
from flows.service.processes import HOST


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
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    password = f"gadmore:{secrets.token_hex(16)}"  # or any local user could drive the server
    os.environ.update(
        prefect_environment(port),
        PREFECT_SERVER_API_AUTH_STRING=password,
        PREFECT_API_AUTH_STRING=password,
    )
    with ExitStack() as stack:
        # As Prefect's own temporary server: without the UI and the scheduler.
        with starting_prefect("private-prefect", port, {"PREFECT__SERVER_EPHEMERAL": "1"}, stack):
            flow = resolve_name(entrypoint)
        stack.callback(_send_last_reports)
        yield flow


def _send_last_reports() -> None:
    """Prefect would send them as Python exits, when the server has gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (APILogWorker, EventsWorker):
        worker.drain_all(timeout=10)
