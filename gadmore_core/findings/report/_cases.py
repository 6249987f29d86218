"""The cases in a report: each ring as one, and the highest of the other nodes singly."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from gadmore_core.findings._reasons import Reasons
from gadmore_core.findings.cases import (
    MARKS,
    Case,
    Casebook,
    Picture,
    Rows,
    Surroundings,
    picture_of,
    rows_of,
    sorted_events,
)

_MAX_SINGLES, _MAX_RINGS = 60, 60
_MIN_CASES = 10  # even if fewer are flagged
_MIN_ROWS, _MAX_ROWS = 12, 60  # the fewest for a case, and the most for one reason
_NEIGHBOURS = 5  # on each side


class Entry(NamedTuple):
    """A case, with all that the report shows about it."""

    anchor: str
    ring: int | None
    case: Case
    members: pd.DataFrame  # the rows of the scores for those that are explained
    picture: Picture
    rows: Rows


def entries_of(book: Casebook, reasons: Reasons, scores: pd.DataFrame) -> Iterator[Entry]:
    """In order of their highest score. `scores` has the column `node`, a position in the graph."""
    rings = scores[scores["group_id"] <= _MAX_RINGS].groupby("group_id")
    groups = [members for _, members in rings]
    leading = scores.head(max(_MIN_CASES, scores["flagged"].sum()))
    singles = leading[leading["group_id"].isna()].head(_MAX_SINGLES)
    groups += [singles.iloc[[row]] for row in range(len(singles))]
    marks = np.zeros(book.graph.num_nodes, np.int8)
    marks[scores["node"][scores["flagged"]]] = MARKS.index("flagged")

    for members in sorted(groups, key=lambda members: members.index[0]):
        case = Case(book, reasons, members["node"].to_numpy())
        ring = int(members["group_id"].iloc[0]) if case.is_ring else None
        yield Entry(
            f"ring-{ring}" if ring else f"row-{members.index[0] + 1}",
            ring,
            case,
            members.head(len(case.explained)),
            picture_of(Surroundings(case, marks=marks, most=_NEIGHBOURS)),
            rows_of(book, sorted_events(book, _shown(case))),
        )


def _shown(case: Case) -> Array:
    """The events that the reasons cite. A reason about very many only gets its largest in."""
    short = [one.events for one in case.findings if len(one.events) <= _MAX_ROWS]
    return case.most_telling(max(len(set().union(*short)), _MIN_ROWS))
