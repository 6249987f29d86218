"""What an address is about: a node, a ring or a monitor's case."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException

from data_contracts.graph import Array
from data_contracts.wording import quoted
from gadmore_app.review._site import Site, whole_number
from gadmore_app.review._state import State

# By page. A ring goes by any of its members, since its number holds only for one export.
PARAMETERS = {"node": "id", "ring": "of", "case": "number"}


class Subject(NamedTuple):
    """The nodes that a page shows, and the groups that they are in."""

    page: str
    title: str
    members: Array  # the highest first
    node: int  # the one that the address names, or a case's highest
    name: str  # its id
    ring: int  # that node's ring, or 0
    ring_members: Array
    case: int  # that node's case, or 0

    @property
    def query(self) -> dict[str, object]:
        """The parameter of its address."""
        return {PARAMETERS[self.page]: self.case if self.page == "case" else self.name}


def subject_of(site: Site, state: State, query: QueryParams) -> Subject:
    """Raises a 404 that says what is missing."""

    def highest_first(nodes: Array) -> Array:
        return nodes[np.argsort(-site.desk.first.scores[nodes], kind="stable")]

    page = next((page for page, key in PARAMETERS.items() if key in query), "node")
    if page == "case":
        case, alerted = _case(site, state, query)
        members = highest_first(alerted["node"][alerted["node"] >= 0].to_numpy())
        if len(members) == 0:
            raise HTTPException(404, f"Case {case} has no rows in the monitor's window.")
    else:
        members = _node(site, query.get(PARAMETERS[page], ""))
    node, (name,), number = (
        int(members[0]),
        site.desk.ids.names(members[:1]),
        state.round.rings.number,
    )
    ring, case = int(number[node]), state.case_of.get(node, 0)
    ring_members = highest_first(np.flatnonzero(number == ring)) if ring else members[:0]
    if page == "ring" and not ring:
        raise HTTPException(404, f"{quoted(name)} is in no ring.")
    title = {"node": name, "ring": f"Ring {ring}", "case": f"Case {case}"}[page]
    members = ring_members if page == "ring" else members
    return Subject(page, title, members, node, name, ring, ring_members, case)


def to_decide(site: Site, query: QueryParams) -> tuple[str, list[str], list[bool]]:
    """A subject's title, its ids, and whether each is open. Some of a case's may have no rows."""
    if "number" in query:
        case, alerted = _case(site, site.desk.state(), query)
        return f"Case {case}", alerted["node_id"].tolist(), (alerted["status"] == "open").tolist()
    if "of" in query:
        subject = subject_of(site, state := site.desk.state(), query)
        names = site.desk.ids.names(subject.members)
        return subject.title, names, state.is_open(subject.members).tolist()
    # A verdict on one node need not wait for the store to be read.
    names = site.desk.ids.names(_node(site, query.get("id", "")))
    return names[0], names, [True]


def _node(site: Site, name: str) -> Array:
    nodes = site.desk.ids.nodes([name])
    if nodes[0] < 0:
        noun = site.book.records.node_noun
        raise HTTPException(404, f"There is no {noun} {quoted(name)} in {site.desk.source.title}.")
    return nodes


def _case(site: Site, state: State, query: QueryParams) -> tuple[int, pd.DataFrame]:
    """A case's present number, which changes when it merges into another, and its members."""
    monitor, alerted = site.desk.source.monitor, state.ledger.alerted
    number = whole_number(query, "number")
    members = alerted[
        alerted["case_id"] == (case := monitor.cases.current_id(number) if monitor else 0)
    ]
    if members.empty:
        raise HTTPException(404, f"There is no case {number}.")
    return case, members
