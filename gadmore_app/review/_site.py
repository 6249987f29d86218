"""What every page is made with."""

import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np
from starlette.datastructures import QueryParams
from starlette.responses import HTMLResponse

from data_contracts.graph import Array
from gadmore_app.review._queue import Queue
from gadmore_app.review._state import State
from gadmore_app.review.desk import Desk
from gadmore_core.findings import Statement
from gadmore_core.findings.cases import Figures, templates
from gadmore_core.scoring.assessment import LEARNED

# How a sentence of lockstep or of learning names another node.
_NAMED_NODE = re.compile(r"(?:(?<=with )|(?<=to )|(?<=Resembles ))'([^'\\]+)'(?=[,.])")


class Entry(NamedTuple):
    """A node as a row of a list."""

    node: int
    name: str
    score: float
    ring: int
    statements: list[Statement]


class Paging(NamedTuple):
    """The part of a long list that a page shows."""

    key: str  # the parameter that holds `start`
    start: int
    total: int
    size: int

    @classmethod
    def of(cls, query: QueryParams, total: int, key: str = "start", size: int = 50) -> "Paging":
        """The page that the address asks for, or the last one if there are fewer."""
        return cls(
            key, min(whole_number(query, key), max(total - 1, 0) // size * size), total, size
        )

    @property
    def shown(self) -> slice:
        """The positions on this page."""
        return slice(self.start, min(self.start + self.size, self.total))


class Site:
    """The desk, with the templates and the indexes that pages need."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.book = desk, desk.book
        self.figures, self.queue = Figures(desk.book), Queue(desk)
        self.templates = templates(desk.book, Path(__file__).with_name("templates"))
        self.templates.globals |= {
            "address": address,
            "source": desk.source,
            "pieces": _pieces,
            "zip": zip,
        }
        # In an asset's address, so that a browser never uses one that it kept from an earlier run.
        self.templates.globals["run"] = int(time.time())
        for name in self.templates.list_templates(["html"]):
            self.templates.get_template(name)

    def page(self, template: str, state: State, status: int = 200, **values: Any) -> HTMLResponse:
        """Fill in a template."""
        return HTMLResponse(
            self.templates.get_template(template).render(values, state=state), status
        )

    def entries(self, state: State, nodes: Array) -> list[Entry]:
        """These nodes as rows of a list, with their latest scores and reasons."""
        own = state.round
        facts = (nodes.tolist(), self.desk.ids.names(nodes), own.scores[nodes].tolist())
        statements = own.reasons.statements(np.asarray(nodes, np.int64))
        return list(map(Entry, *facts, own.rings.number[nodes].tolist(), statements))


def address(page: str, query: Mapping[str, Any] | None = None, **changes: Any) -> str:
    """Relative to any page of the app. A parameter that is None or empty is left out."""
    values = {**(query or {}), **changes}
    kept = urlencode({name: value for name, value in values.items() if value not in (None, "")})
    return f"./{page}?{kept}" if kept else f"./{page}"


def whole_number(query: QueryParams, name: str, default: int = 0) -> int:
    """An address may have been edited by hand, so anything else counts as the default."""
    text = query.get(name, "")
    return int(text) if re.fullmatch("[0-9]{1,15}", text) else default


def _pieces(kind: str, text: str) -> Iterator[tuple[str, bool]]:
    """A sentence in pieces, each with whether it is a node's id."""
    pieces = _NAMED_NODE.split(text) if kind in ("lockstep", LEARNED) else [text]
    for at, piece in enumerate(pieces):
        yield piece, at % 2 == 1
