"""The review app's addresses, and its guards."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from data_contracts.errors import GadmoreError
from gadmore_app.review import _actions, _case_pages, _downloads, _list_pages
from gadmore_app.review._gate import Gate
from gadmore_app.review._site import Site
from gadmore_app.review._subjects import PARAMETERS
from gadmore_app.review.desk import Desk
from gadmore_app.service.apps import same_origin_only
from gadmore_core.findings.cases import TEMPLATES

_PAGES = {
    "/": _list_pages.queue,
    "/rings": _list_pages.rings,
    "/cases": _list_pages.cases,
    "/verdicts": _list_pages.verdicts,
    "/learned": _list_pages.learned,
    "/help": _list_pages.help_page,
    **{f"/{page}": _case_pages.case_page for page in PARAMETERS},
    "/case.html": _case_pages.hand_over,
    "/verdicts.csv": _downloads.labels,
    "/model.safetensors": _downloads.model,
}
_ACTIONS = {
    "/decide": _actions.decide,
    "/undo": _actions.undo,
    "/next": _actions.next_case,
    "/news": _actions.news,
}


class ReviewApp:
    """An ASGI app. It makes a first page of each sort at once, so that no reader waits for that."""

    def __init__(self, desk: Desk) -> None:
        self._site = site = Site(desk)
        routes = [Route(path, partial(self._get, page)) for path, page in _PAGES.items()]
        routes += [
            Route(path, partial(self._post, action), methods=["POST"])
            for path, action in _ACTIONS.items()
        ]
        handlers = dict.fromkeys((HTTPException, GadmoreError), self._problem)
        assets = StaticFiles(directory=Path(__file__).with_name("assets"))
        assets.all_directories.append(TEMPLATES)
        locked = site.templates.get_template("locked.html").render()
        self.gate = Gate(Starlette(routes=routes, exception_handlers=handlers), assets, locked)
        self._guarded = same_origin_only(self.gate)

        _list_pages.queue(site, QueryParams())
        (first,) = desk.ids.names(desk.state().round.queue[:1])
        _case_pages.case_page(site, QueryParams(id=first))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._guarded(scope, receive, send)

    def _get(self, page: Callable[[Site, QueryParams], Response], request: Request) -> Response:
        return page(self._site, request.query_params)

    async def _post(self, action: Callable[[Site, bytes], object], request: Request) -> Response:
        return JSONResponse(await run_in_threadpool(action, self._site, await request.body()))

    def _problem(self, request: Request, error: Exception) -> Response:
        status, problem = 409, str(error)
        if isinstance(error, HTTPException):
            status, problem = error.status_code, error.detail
        if request.method == "POST":
            return JSONResponse({"problem": problem}, status)
        return self._site.page("problem.html", self._site.desk.state(), status, problem=problem)
