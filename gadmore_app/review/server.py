"""The review app's process: its port, its browser, and its end."""

import gc
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING

import uvicorn

from data_contracts.errors import UserError
from gadmore_app.service.processes import HOST, listening_on

if TYPE_CHECKING:
    from gadmore_app.review.app import ReviewApp

_USUAL_PORT = 8750


def reserve_port(port: int | None) -> socket.socket:
    """The port that was asked for. Otherwise the usual one or, if that is taken, any."""
    if port is None:
        with suppress(UserError):
            return listening_on(_USUAL_PORT, "--port")
    return listening_on(port or 0, "--port")


def serve(app: "ReviewApp", listener: socket.socket, *, open_browser: bool) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    # Neither a search for cycles among the lasting objects nor a round of learning, which takes
    # turns at the interpreter with each page, may hold a page up.
    gc.freeze()
    sys.setswitchinterval(0.0005)
    # Without this, a response's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    # The log of requests is off, since their addresses hold the token and customers' ids.
    config = uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off", ws="none")
    entrance = f"http://{HOST}:{listener.getsockname()[1]}/?token="
    with suppress(KeyboardInterrupt):
        print(f"\nOpen {entrance}{app.gate.token}\nPress Ctrl-C to stop.", flush=True)
        if open_browser:
            address = entrance + app.gate.ticket()
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        uvicorn.Server(config).run([listener])
    print("Stopped. Every verdict is saved.")
