"""Only the holder of the printed address gets in, and not another account on the machine.

The token is the first step of every page's address. A cookie would not do, since a browser sends
it to every port of a host, and so to any server that another account runs.
"""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    """Passes requests with the token to `pages`, and those for /assets to `assets`.

    All others get the page `locked`.
    """

    def __init__(self, pages: ASGIApp, assets: ASGIApp, locked: str) -> None:
        self._pages, self._assets, self._locked = pages, assets, locked
        self.token = secrets.token_hex(16)
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """It stands for the token once. Any account can read the command that starts a browser."""
        self._tickets.add(ticket := secrets.token_hex(16))
        return ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        first, given = scope["path"][1:].partition("/")[0], Request(scope).query_params.get("token")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Customers' data stays out of the browser's folder, and assets may stay in it.
                headers["Cache-Control"] = "max-age=86400" if first == "assets" else "no-store"
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app: ASGIApp = HTMLResponse(self._locked, 403)
        if first == "assets":
            app = self._assets
        elif self._is_token(first):
            app = self._pages
        elif given and (self._is_token(given) or given in self._tickets):
            self._tickets.discard(given)
            app = RedirectResponse(f"/{self.token}/", 303)
        await app({**scope, "root_path": f"/{first}"}, receive, send_with_headers)

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(), self.token.encode())
