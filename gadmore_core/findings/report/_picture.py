"""A case's neighbourhood as the shapes of an SVG picture: its members inside, neighbours around."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from data_contracts import spelling
from data_contracts.graph import Array, Graph
from data_contracts.records import Records
from data_contracts.wording import counted
from gadmore_core.findings.report._shared import SharedValues

_INNER_RADIUS, _OUTER_RADIUS = 88, 168
_MAX_NEIGHBOURS = 32
_MAX_LABELLED_MEMBERS = 16
_MAX_LABEL = 11


class Dot(NamedTuple):
    x: float
    y: float
    role: str  # member, flagged or other
    node_id: str
    label: str
    angle: float  # in degrees, along which the label runs


class Line(NamedTuple):
    start: tuple[float, float]
    end: tuple[float, float]
    width: float
    role: str  # inside, in or out; plain where edges have no direction
    title: str


class Picture(NamedTuple):
    dots: list[Dot]
    lines: list[Line]
    directed: bool
    neighbours_shown: int
    neighbours: int


def picture_of(
    graph: Graph, members: Array, edges: Array, weight: Array, flagged: Array
) -> Picture:
    """`edges` are those that touch a member, and `weight` is each one's comparable amount or 1."""
    directed, ends = graph.records.directed, graph.event_ends[:, edges]
    source, target = ends if directed else np.sort(ends, axis=0)
    events = pd.DataFrame({"source": source, "target": target, "weight": weight}, index=edges)
    details = partial(_details, graph.records, events)
    return _picture(graph, members, events[source != target], flagged, directed, details)


def picture_of_sharing(
    graph: Graph, members: Array, shared: SharedValues, flagged: Array
) -> Picture:
    """For a table of entities, whose edges have no direction and stand for shared values."""
    return _picture(graph, members, shared.edges_of(members), flagged, False, shared.described)


def _picture(
    graph: Graph,
    members: Array,
    edges: pd.DataFrame,
    flagged: Array,
    directed: bool,
    details: Callable[[int, int], str],
) -> Picture:
    """`details` says what lies between two nodes, for the title of their line."""
    pairs = edges.groupby(["source", "target"])["weight"].agg(["sum"]).reset_index()
    from_member, to_member = (pairs[end].isin(members) for end in ("source", "target"))
    pairs["inside"] = from_member & to_member
    pairs["member"] = pairs["source"].where(from_member, pairs["target"])
    pairs["other"] = pairs["target"].where(from_member, pairs["source"])
    pairs["outward"] = from_member

    members = _around_the_ring(members, pairs[pairs["inside"]])
    angles = dict(zip(members, _evenly(len(members)), strict=True))
    outside = pairs[~pairs["inside"]].sort_values("sum", ascending=False, kind="stable")
    heaviest = outside.drop_duplicates("other").head(_MAX_NEIGHBOURS)
    # Beside their member or, around a single node, with those that send to it together.
    side = heaviest["member"].map(angles) if len(members) > 1 else heaviest["outward"]
    others = heaviest["other"].to_numpy()[side.to_numpy().argsort(kind="stable")]
    angles |= zip(
        others, _evenly(len(others)) - np.pi / len(members) * (len(members) > 1), strict=True
    )

    inner = _INNER_RADIUS * (len(members) > 1)
    places = {node: inner * np.exp(1j * angles[node]) for node in members}
    places |= {node: _OUTER_RADIUS * np.exp(1j * angles[node]) for node in others}
    dots = []
    for node, place in places.items():
        role = "member" if node in members else "flagged" if flagged[node] else "other"
        node_id = str(graph.node_ids[node])
        label = node_id if len(node_id) <= _MAX_LABEL else f"…{node_id[1 - _MAX_LABEL :]}"
        if role == "member" and not 1 < len(members) <= _MAX_LABELLED_MEMBERS:
            label = ""
        dots.append(
            Dot(place.real, place.imag, role, node_id, label, np.degrees(angles[node]) % 360)
        )
    drawn = pairs[pairs["other"].isin(places)].sort_values(["inside", "sum"])
    lines = _lines(graph, drawn, places, directed, details)
    return Picture(dots, lines, directed, len(others), outside["other"].nunique())


def _evenly(count: int) -> Array:
    return 2 * np.pi * np.arange(count) / max(count, 1) - np.pi / 2


def _around_the_ring(members: Array, links: pd.DataFrame) -> Array:
    """Depth first along the links, so that a cycle is drawn as one."""
    ends = [pd.Index(members).get_indexer(links[end]) for end in ("source", "target")]
    linked = sparse.csr_array((np.ones(len(links)), ends), (len(members), len(members)))
    reached = csgraph.depth_first_order(linked, 0, directed=False, return_predecessors=False)
    return members[np.append(reached, np.setdiff1d(np.arange(len(members)), reached))]


def _lines(
    graph: Graph,
    pairs: pd.DataFrame,
    places: dict[int, complex],
    directed: bool,
    details: Callable[[int, int], str],
) -> list[Line]:
    lines = []
    heaviest = pairs["sum"].max() if pairs["sum"].nunique() > 1 else np.inf
    for pair in pairs.itertuples():
        start, end = places[pair.source], places[pair.target]
        along = (end - start) / abs(end - start)
        aside = 2.5j * along * directed  # so that opposite edges do not hide each other
        start, end = start + 10 * along + aside, end - 14 * along + aside
        role = "plain" if not directed else "out" if pair.outward else "in"
        ids = (str(graph.node_ids[node]) for node in (pair.source, pair.target))
        title = (" to " if directed else " and ").join(ids)
        if between := details(pair.source, pair.target):
            title += f": {between}"
        width = 1 + 3 * (pair.sum / heaviest) ** 0.7
        lines.append(
            Line(
                (start.real, start.imag),
                (end.real, end.imag),
                width,
                "inside" if pair.inside else role,
                title,
            )
        )
    return lines


def _details(records: Records, events: pd.DataFrame, source: int, target: int) -> str:
    """The number of events from one node to another, and their total amount."""
    if records.ends is None:
        return ""
    is_own = (events["source"].to_numpy() == source) & (events["target"].to_numpy() == target)
    own = events.index.to_numpy()[is_own]
    total = f", {records.amount.name} {_total(records, own)}" if records.amount else ""
    return counted(len(own), "edge") + total


def _total(records: Records, events: Array) -> str:
    """The sum of these events' amounts, or one sum for each currency."""
    assert records.amount is not None
    amounts = np.nan_to_num(records.amount.values[events])
    if records.currency is None:
        return spelling.number(amounts.sum())
    sums = pd.Series(amounts).groupby(records.currency.values[events], dropna=False).sum()
    return " and ".join(
        f"{spelling.number(total)} {spelling.cell(records.currency, code)}"
        for code, total in sums.items()
    )
