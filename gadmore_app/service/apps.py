"""The guard that closes a web app to every page but its own, and Prefect and MLflow behind it.

Allowing no origin is not enough. A page may still send a request whose answer it cannot read, open
a WebSocket, or point its own host name at 127.0.0.1, and MLflow trusts every port of this machine.
"""

from pkgutil import resolve_name

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gadmore_app.service.retries import retried_while_busy


def prefect_app() -> ASGIApp:
    app = resolve_name("prefect.server.api.server:create_app")(final=True)
    return same_origin_only(retried_while_busy(app))


def mlflow_app() -> ASGIApp:
    """`mlflow server --app-name gadmore` finds this by its entry point."""
    return same_origin_only(resolve_name("flows.tracking.server:create_app")())


def same_origin_only(app: ASGIApp) -> ASGIApp:
    """Wrap `app` so that it refuses requests that another site's page has made."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(Headers(scope=scope)):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse("Only this server's own pages may use it.", 403)(
                scope, receive, send
            )

    return guarded


def _is_own(headers: Headers) -> bool:
    """Programs send no origin. Any port will do in the host, as at the near end of a tunnel."""
    host = headers.get("host", "")
    if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        return False
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return False
    # Images and frames carry no origin. Following a link, which fills the window, is harmless.
    from_here = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    return from_here or headers.get("sec-fetch-dest") == "document"
