"""What the pages' script asks for. A node is its position, which holds as long as the token."""

from itertools import compress
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException

from data_contracts.storage.cases import Decision
from data_contracts.wording import counted
from gadmore_app.review._site import Site, address
from gadmore_app.review._subjects import subject_of, to_decide

_Request = TypeVar("_Request", bound=BaseModel)
_Position = Annotated[int, Field(ge=0, lt=2**62)]


class _Verdict(BaseModel):
    subject: str  # the query of a case's address, such as `id=A17`
    decision: Decision | None = None  # With none, only the note is added.
    note: str = Field("", max_length=10_000)


class _Undo(BaseModel):
    action: _Position


class _Nodes(BaseModel):
    nodes: list[_Position] = []


class _Next(_Nodes):
    query: str = ""
    subject: str = ""


def decide(site: Site, body: bytes) -> dict[str, Any]:
    """A verdict on several nodes spares those that already have one, unless all do."""
    asked = _parsed(_Verdict, body)
    if not (asked.decision or asked.note.strip()):
        raise HTTPException(400, "There is nothing to record.")
    title, names, is_open = to_decide(site, QueryParams(asked.subject))
    if asked.decision in ("anomalous", "normal") and any(is_open):
        names = list(compress(names, is_open))
    action = site.desk.decide(names, asked.decision, asked.note.strip())
    done = {None: "Noted", "open": "Reopened"}.get(asked.decision, f"Marked as {asked.decision}")
    some = f"{counted(len(names), site.book.records.node_noun)} of " * (len(is_open) > 1)
    return {"action": action, "message": f"{done}: {some}{title}"}


def undo(site: Site, body: bytes) -> dict[str, Any]:
    """Set aside a verdict or a note."""
    site.desk.undo(_parsed(_Undo, body).action)
    return {}


def next_case(site: Site, body: bytes) -> dict[str, Any]:
    """The first node of the queue that `query` describes, past the `nodes` and the `subject`."""
    asked, state = _parsed(_Next, body), site.desk.state()
    passed = asked.nodes
    if asked.subject:
        passed = (
            np.union1d(passed, subject_of(site, state, QueryParams(asked.subject)).members)
            .astype(int)
            .tolist()
        )
    first = site.queue.nodes(state, QueryParams(asked.query))[: len(passed) + 1]
    found = first[~np.isin(first, passed)][:1]
    if len(found) == 0:
        return {"node": None}
    (name,) = site.desk.ids.names(found)
    return {"node": int(found[0]), "address": address("node", id=name), "passed": passed}


def news(site: Site, body: bytes) -> dict[str, Any]:
    """What may have changed since a page was made, with the status of each of its `nodes`."""
    nodes, state = _parsed(_Nodes, body).nodes, site.desk.state()
    return {
        "version": state.ledger.version,
        "round": state.round.number,
        "learning": state.is_learning,
        "statuses": {node: state.status(node) for node in nodes if node < len(state.marks)},
    }


def _parsed(model: type[_Request], body: bytes) -> _Request:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "request"
        raise HTTPException(400, f"The {place} is not valid: {problem['msg']}.") from error
