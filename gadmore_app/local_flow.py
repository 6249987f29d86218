"""Running a flow from the command line, on a private Prefect server unless one is named."""

import os
import secrets
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from typing import Any

import httpx

from data_contracts.errors import UnavailableError
from flows.addresses import without_credentials
from flows.home import room_at_home
from flows.progress import log, show_log_lines
from gadmore_app.proxies import check_proxy
from gadmore_app.service import children
from gadmore_app.service.prefect_server import prefect_environment, starting_prefect
from gadmore_app.service.processes import HOST


def run_flow(entrypoint: str, **parameters: Any) -> Any:
    """Run the flow at `module:name`. Prefect must not have been imported yet."""
    # Our own lines go to the terminal and to Prefect's UI; Prefect's go only to its UI.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", log.name)
    show_log_lines()
    check_proxy()
    with room_at_home():
        if address := os.environ.get("PREFECT_API_URL"):
            _check_named_server(address)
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
        from flows.tasks import send_last_reports

        stack.callback(send_last_reports)
        yield flow


def _check_named_server(address: str) -> None:
    from prefect import get_client

    try:
        with get_client(sync_client=True) as client:
            client.read_flows(limit=1)
    except (httpx.HTTPError, RuntimeError) as error:
        cause = "it does not answer"
        if isinstance(error, httpx.HTTPStatusError):
            cause = f"it answered {error.response.status_code}"
        raise UnavailableError(
            f"cannot use Prefect at {without_credentials(address)} ({cause}); check "
            "PREFECT_API_URL and PREFECT_API_AUTH_STRING, or unset them to run without a server"
        ) from None
