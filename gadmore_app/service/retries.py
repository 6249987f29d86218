"""Repeating the requests that Prefect's server refuses while its database is busy.

SQLite fails a transaction at once if it has read, and then tries to write while another one writes.
Prefect rolls it back and answers 503. Its Python client then tries again, but its pages do not.
"""

import asyncio
import logging

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_WAITS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5, 3, 6)  # seconds


def retried_while_busy(app: ASGIApp) -> ASGIApp:
    """Wrap `app` so that a client sees status 503 only if it lasts."""

    async def patient(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        body = await Request(scope, receive).body()
        for wait in _WAITS:
            if await _answered(app, scope, _replaying(body, receive), send):
                return
            logging.getLogger("uvicorn.error").warning("Busy, so repeating %s", scope["path"])
            await asyncio.sleep(wait)
        await app(scope, _replaying(body, receive), send)

    return patient


async def _answered(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> bool:
    """Pass on the answer to one attempt, unless its status is 503."""
    is_busy = False

    async def send_unless_busy(message: Message) -> None:
        nonlocal is_busy
        is_busy = is_busy or message.get("status") == 503
        if not is_busy:
            await send(message)

    try:
        await app(dict(scope), receive, send_unless_busy)  # Routing changes the scope.
    except Exception:
        if not is_busy:  # Starlette raises an error again after it has answered for it.
            raise
    return not is_busy


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
