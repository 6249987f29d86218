"""The cases to review: each ring as one, and the highest of the other nodes singly."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from data_contracts import spelling
from data_contracts.currencies import comparable_amounts
from data_contracts.graph import Array, Graph
from data_contracts.records import NOBODY, Records
from gadmore_core.findings.report._picture import Picture, picture_of, picture_of_sharing
from gadmore_core.findings.report._shared import SharedValues

_MAX_SINGLES, _MAX_RINGS = 60, 60
_MIN_CASES = 10  # even if fewer are flagged
_MAX_MEMBERS = 40
_MAX_EDGES, _MAX_EDGE_COLUMNS = 12, 5
_MAX_ATTRIBUTES = 12


@dataclass(frozen=True)
class Case:
    """One ring or one node, with all that the report shows about it."""

    anchor: str
    ring: int | None
    size: int
    members: pd.DataFrame  # rows of the scores, the highest first
    attributes: list[tuple[str, str]]
    picture: Picture
    num_edges: int
    edge_header: list[str]
    edges: list[list[str]]


def cases_of(graph: Graph, scores: pd.DataFrame) -> list[Case]:
    """In order of their highest score. `scores` has the column `node`, a position in the graph."""
    rings = scores[scores["group_id"] <= _MAX_RINGS].groupby("group_id")
    groups = [members for _, members in rings]
    leading = scores.head(max(_MIN_CASES, scores["flagged"].sum()))
    singles = leading[leading["group_id"].isna()].head(_MAX_SINGLES)
    groups += [singles.iloc[[row]] for row in range(len(singles))]
    groups.sort(key=lambda members: members.index[0])

    case_of = np.full(graph.num_nodes + 1, -1, dtype=np.int16)  # the last entry is for NOBODY
    for number, members in enumerate(groups):
        case_of[members["node"].to_numpy()[:_MAX_MEMBERS]] = number
    ends = case_of[graph.event_ends]
    touching = np.flatnonzero((ends >= 0).any(axis=0))
    ends = ends[:, touching]
    flagged = np.zeros(graph.num_nodes, dtype=bool)
    flagged[scores["node"][scores["flagged"]]] = True
    weight = np.ones(graph.event_ends.shape[1])
    if graph.records.amount:
        weight = np.nan_to_num(comparable_amounts(graph.records))
    shared = SharedValues(graph) if graph.records.identifiers else None
    return [
        _case(graph, members, touching[(ends == number).any(axis=0)], weight, flagged, shared)
        for number, members in enumerate(groups)
    ]


def _case(
    graph: Graph,
    members: pd.DataFrame,
    edges: Array,
    weight: Array,
    flagged: Array,
    shared: SharedValues | None,
) -> Case:
    """`edges` are the events that touch a member, and `weight` has an entry for every event."""
    records, nodes = graph.records, members["node"].to_numpy()[:_MAX_MEMBERS]
    if shared:
        nouns: tuple[str, ...] = records.end_nouns[:1]
        shown = shared.most_telling(edges, weight)[:_MAX_EDGES]
        picture = picture_of_sharing(graph, nodes, shared, flagged)
    else:
        nouns, inside = records.end_nouns, np.isin(graph.event_ends[:, edges], nodes).all(axis=0)
        shown = edges[np.lexsort((-weight[edges], ~inside))[:_MAX_EDGES]]
        links = edges[records.are_links(edges)] if records.ends is not None else edges
        picture = picture_of(graph, nodes, links, weight[links], flagged)
    if records.time:
        shown = shown[records.time.values[shown].argsort(kind="stable")]
    columns = records.edge_columns[: _MAX_EDGE_COLUMNS + len(records.identifiers)]
    rows = [
        [
            "unknown" if end == NOBODY else str(graph.node_ids[end])
            for end in graph.event_ends[: len(nouns), edge]
        ]
        + [spelling.cell(column, column.values[edge]) for column in columns]
        + list(_origin_of(records, edge).values())
        for edge in (shown if columns else [])
    ]
    ring = None if pd.isna(members["group_id"].iloc[0]) else int(members["group_id"].iloc[0])
    own = [column for column in (records.peer_group, *records.node_columns) if column]
    own = own if len(own) <= _MAX_ATTRIBUTES and not ring else []
    return Case(
        anchor=f"ring-{ring}" if ring else f"row-{members.index[0] + 1}",
        ring=ring,
        size=len(members),
        members=members.head(_MAX_MEMBERS),
        attributes=[
            (column.name, spelling.cell(column, column.values[nodes[0]])) for column in own
        ],
        picture=picture,
        num_edges=len(edges),
        edge_header=[
            *nouns,
            *(column.name for column in columns),
            *(_origin_of(records, shown[0]) if rows else ()),
        ],
        edges=rows,
    )


def _origin_of(records: Records, event: int) -> dict[str, str]:
    """How to find an event in the export, by the heading of each cell."""
    assert records.origin is not None
    ids, row = records.origin.ids, {"row": str(records.origin.rows[event])}
    if records.origin.parts is not None:
        row = {"file": records.origin.parts[event].as_py()} | row
    return row if ids is None else {"id": str(ids[event]) if ids[event].is_valid else ""} | row
