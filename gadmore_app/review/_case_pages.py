"""The page of a node, a ring or a monitor's case, and the copy of it that is handed over."""

import re
from datetime import datetime
from typing import Any

import numpy as np
from starlette.datastructures import QueryParams
from starlette.responses import Response

from gadmore_app.review._case_links import CaseLinks
from gadmore_app.review._history import actions_in
from gadmore_app.review._site import Paging, Site
from gadmore_app.review._state import State
from gadmore_app.review._subjects import Subject, subject_of
from gadmore_core.findings.cases import (
    Case,
    Surroundings,
    digest_of,
    picture_of,
    rows_of,
    sorted_events,
    timeline_of,
)
from gadmore_core.scoring.assessment import LEARNED

_MAX_DRAWN_RING = 8  # A member of a ring up to this size is drawn within it.
_MEMBERS_SHOWN = 12
_HANDED_ROWS, _MAX_HANDED_ROWS, _MAX_HANDED_MEMBERS = 200, 500, 300


def case_page(site: Site, query: QueryParams) -> Response:
    """All that there is to know about the subject that the address names."""
    state = site.desk.state()
    subject = subject_of(site, state, query)
    case, values = _case(site, state, subject)
    links, ring = CaseLinks(subject.page, query, case), subject.ring_members
    is_drawn = 0 < len(ring) <= _MAX_DRAWN_RING and not site.book.records.identifiers
    core = ring if is_drawn and not case.is_ring else None
    surroundings = Surroundings(case, core, state.marks, links.toggled, links.most)
    events = links.choices[links.chosen].events
    paging = Paging.of(query, len(events))
    ordered = sorted_events(site.book, events, query.get("sort", ""), bool(query.get("reverse")))
    member_paging = Paging.of(query, len(case.members), "members", _MEMBERS_SHOWN)
    picture, rows = picture_of(surroundings), rows_of(site.book, ordered[paging.shown])
    # A reader goes on to one of these, whose page then need not search for its id.
    near = np.append(site.book.graph.event_ends[:, rows.events], surroundings.nodes)
    site.desk.ids.names(near[near >= 0])
    return site.page(
        "subject.html",
        state,
        **values,
        query=query,
        links=links,
        picture=picture,
        rows=rows,
        paging=paging,
        member_paging=member_paging,
        entries=site.entries(state, case.members[member_paging.shown]) if case.is_ring else [],
    )


def hand_over(site: Site, query: QueryParams) -> Response:
    """One file, with no script and no link, and no score or verdict of a node outside the case."""
    state = site.desk.state()
    subject = subject_of(site, state, query)
    case, values = _case(site, state, subject)
    events = case.most_telling(min(max(len(case.picked), _HANDED_ROWS), _MAX_HANDED_ROWS))
    style = site.templates.get_template("handover.css").render()
    policy = f"default-src 'none'; img-src data:; style-src {digest_of(style)}"
    response = site.page(
        "handover.html",
        state,
        **values,
        style=style,
        policy=policy,
        learned=LEARNED,
        made_at=f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}",
        picture=picture_of(Surroundings(case)),
        rows=rows_of(site.book, sorted_events(site.book, events)),
        entries=site.entries(state, case.members[:_MAX_HANDED_MEMBERS]),
    )
    how = "attachment" if "download" in query else "inline"
    stem = re.sub("[^a-z0-9]+", "-", subject.title.lower()).removeprefix("case-")[:60]
    response.headers["Content-Disposition"] = f'{how}; filename="case-{stem}.html"'
    response.headers["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
    return response


def _case(site: Site, state: State, subject: Subject) -> tuple[Case, dict[str, Any]]:
    """The case, with what every page says of it."""
    case = Case(site.book, state.round.reasons, subject.members)
    history, monitor = state.ledger.history, site.desk.source.monitor
    alerts = monitor.cases.alerts(subject.case) if monitor and subject.case else None
    if alerts is not None and subject.page != "case":
        alerts = alerts[np.isin(site.desk.ids.nodes(alerts["node_id"].tolist()), case.members)]
    return case, {
        "case": case,
        "subject": subject,
        "node": subject.node,
        "first_score": site.desk.first.scores[subject.node],
        "attributes": [] if case.is_ring else site.book.attributes(subject.node),
        "timeline": timeline_of(case),
        "figures": site.figures.against_peers(case),
        "past": site.figures.against_past(case),
        "actions": actions_in(history[history["node"].isin(case.members)]),
        "alerts": [] if alerts is None else list(alerts[::-1].itertuples()),
    }
