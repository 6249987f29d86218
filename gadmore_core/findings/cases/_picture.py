"""Surroundings as the shapes of an SVG picture, in which money runs from left to right.

Points are complex numbers, with the middle of the core at zero.
"""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.findings.cases._surroundings import Neighbour, Surroundings

_BOX, _MEMBER, _DOT = complex(176, 38), complex(116, 26), complex(7, 7)  # widths and heights
_PITCH, _MEMBER_PITCH, _GAP, _MARGIN = 45, 74, 76, 26
_MAX_NAMED = 12  # A larger ring is drawn as a disc of dots.
_MAX_DOTS, _MAX_INNER_LINES, _MAX_LABELLED_LINES = 500, 600, 8
_DISC = 130  # its radius
_ARROW = 9


class Box(NamedTuple):
    """A party, or all those that there was no room for."""

    party: int | None
    sort: str  # node, value, unknown, more or dot
    centre: complex
    size: complex
    label: str
    detail: str
    mark: str
    is_member: bool
    column: int = 0
    is_expanded: bool | None = None  # None if it cannot be
    parent: int | None = None  # the party that it is a neighbour of, unless that is the core


_WHOLE_RING = Box(None, "disc", 0j, 2 * _DISC * (1 + 1j), "the ring", "", "", True)


class Line(NamedTuple):
    """The events from one box to another."""

    path: str
    head: str  # the corners of its arrowhead, if it has a direction
    width: float
    role: str  # in, out, inside, plain, faint, rest or cited
    title: str
    label: str
    middle: complex
    ends: tuple[int | None, int | None] = (None, None)  # the parties, if it has one at each end


class Picture(NamedTuple):
    """`corner` is its top left point."""

    corner: complex
    size: complex
    boxes: list[Box]
    lines: list[Line]
    disc: float  # the radius of the disc that holds a large ring, or zero
    num_hidden: int  # members that there was no room for


def picture_of(surroundings: Surroundings) -> Picture:
    """Lay out the core in the middle, and each further step in a column of its own."""
    core = _core(surroundings)
    disc = _DISC if core[0].sort == "dot" else 0
    reach = disc or max(abs(box.centre.real) + box.size.real / 2 for box in core)
    boxes = core + _columns(surroundings, reach)
    corners = np.array(
        [box.centre + sign * box.size / 2 for box in boxes for sign in (-1, 1)]
        + [sign * disc * (1 + 1j) for sign in (-1, 1)]
    )
    corner = complex(corners.real.min() - _MARGIN, corners.imag.min() - 8)
    size = complex(corners.real.max() + _MARGIN, corners.imag.max() + 8) - corner
    lines = _to_the_rest(boxes, disc) + _lines(surroundings, boxes, disc)
    return Picture(corner, size, boxes, lines, disc, len(surroundings.core) - len(core))


def _core(surroundings: Surroundings) -> list[Box]:
    nodes = surroundings.core[:_MAX_DOTS]
    count, sort, size = len(nodes), "node", _MEMBER
    if count == 1:
        centres, size = np.zeros(1), complex(_BOX.real, _MEMBER.imag + 6)
    elif count > _MAX_NAMED:  # They lie as the seeds of a sunflower do, with the highest inside.
        steps, sort, size = np.arange(count) + 0.5, "dot", _DOT * (2 if count < 100 else 1)
        centres = (_DISC - 12) * np.sqrt(steps / count) * np.exp(2.39996j * steps)
    else:
        nodes = _along_ties(surroundings)
        centres = np.append(_arc(count - count // 2), -_arc(count // 2))
    names, members = surroundings.case.book.names(nodes), set(surroundings.case.members.tolist())
    return [
        Box(node, sort, complex(at), size, name, "", surroundings.mark(node), node in members)
        for node, name, at in zip(nodes.tolist(), names, centres, strict=True)
    ]


def _arc(count: int) -> Array:
    """From top to bottom on the right, bulging so that lines between the boxes show."""
    heights = (np.arange(count) - (count - 1) / 2) * _MEMBER_PITCH
    bulge = np.cos(np.pi * heights / max(count - 1, 1) / _MEMBER_PITCH) * (count > 2)
    return _MEMBER.real / 2 + 50 + 30 * bulge + 1j * heights


def _along_ties(surroundings: Surroundings) -> Array:
    """Each member is followed by one that it sent to, so that a cycle is drawn as one."""
    ties, waiting = surroundings.ties, surroundings.core.tolist()
    order = [waiting.pop(waiting.index(surroundings.case.members[0]))]
    while waiting:
        reached = set(ties.target[ties.source == order[-1]].tolist())
        order.append(next((node for node in waiting if node in reached), waiting[0]))
        waiting.remove(order[-1])
    return np.array(order)


def _columns(surroundings: Surroundings, reach: float) -> list[Box]:
    """The neighbours of one party lie together, and beside it as far as there is room."""
    boxes, heights = [], {id(None): 0.0}
    gap, parties = _GAP if len(surroundings.core) == 1 else 44, surroundings.case.book.parties

    def place(one: Neighbour) -> tuple[int, int, float]:
        return abs(one.column), one.column, heights[id(one.parent)]

    for depth in sorted({abs(one.column) for one in surroundings.neighbours}):
        x = reach + gap + (depth - 1) * (_BOX.real + _GAP) + _BOX.real / 2
        free = {-depth: -np.inf, depth: -np.inf}
        own = sorted(
            (one for one in surroundings.neighbours if abs(one.column) == depth), key=place
        )
        for (_, column, beside), group in groupby(own, place):
            siblings = list(group)
            top = max(free[column], beside - (len(siblings) - 1) * _PITCH / 2)
            free[column] = top + len(siblings) * _PITCH
            for row, one in enumerate(siblings):
                heights[id(one)] = top + row * _PITCH
                sort = "more" if one.party is None else parties.sort(one.party)
                centre = complex(np.sign(column) * x, heights[id(one)])
                words = (one.label, one.detail, surroundings.mark(one.party))
                links = (column, one.is_expanded, one.parent.party if one.parent else None)
                boxes.append(Box(one.party, sort, centre, _BOX, *words, False, *links))
    return boxes


def _lines(surroundings: Surroundings, boxes: list[Box], disc: float) -> list[Line]:
    """One line for each pair of boxes and direction. Lines from outside a disc end at its rim."""
    book, (source, target, event) = surroundings.case.book, surroundings.ties
    box_of = {box.party: box for box in boxes}
    in_core = np.isin([source, target], surroundings.core)
    whole = book.graph.num_nodes + 2**30
    if disc:
        source, target = np.where(in_core & ~in_core[::-1], whole, [source, target])
        box_of[whole] = _WHOLE_RING
    if not book.has_direction:
        source, target = np.minimum(source, target), np.maximum(source, target)
    keys = source.astype(np.int64) << 32 | target
    order = keys.argsort(kind="stable")
    pairs, starts = np.unique(keys[order], return_index=True)
    event, ends = event[order], np.append(starts[1:], len(order))
    sizes = np.add.reduceat(book.sizes(event), starts)
    are_cited = np.logical_or.reduceat(surroundings.case.cites(event), starts)
    are_inside = (in_core[0] & in_core[1])[order][starts]
    heaviest = sizes.max() if len(np.unique(sizes)) > 1 else np.inf
    drawn = np.lexsort((sizes, are_cited))
    surplus = drawn[are_inside[drawn]][:-_MAX_INNER_LINES]

    lines, faint = [], []
    for at in drawn[~np.isin(drawn, surplus)]:
        one, other = (box_of.get(party) for party in divmod(int(pairs[at]), 2**32))
        if one is None or other is None:
            continue
        points, events = _route(one, other, book.has_direction), event[starts[at] : ends[at]]
        if one.sort == other.sort == "dot":  # There may be hundreds, so they share one path.
            faint.append(_path(points))
            continue
        role = "in" if min(one.column, other.column) < 0 else "out"
        role = "inside" if are_inside[at] else role if book.has_direction else "plain"
        title = f"{one.label} {'to' if book.has_direction else 'and'} {other.label}"
        is_labelled = are_inside[at] and are_inside.sum() <= _MAX_LABELLED_LINES and not disc
        lines.append(
            Line(
                _path(points),
                _head(*points[-2:]) if book.has_direction else "",
                1.2 + 2.6 * (sizes[at] / heaviest) ** 0.6,
                "cited" if are_cited[at] else role,
                title + ("" if book.records.ends is None else f": {book.summary(events)}"),
                book.wording.total(events) if is_labelled and book.records.amount else "",
                (points[0] + points[-1]) / 2 - 10j * (abs((points[0] - points[-1]).imag) < 1),
                (one.party, other.party),
            )
        )
    return [Line("".join(faint), "", 0.6, "faint", "Between members", "", 0j)] * bool(faint) + lines


def _to_the_rest(boxes: list[Box], disc: float) -> list[Line]:
    """A dashed line to each box that stands for further neighbours, if they have one parent."""
    members = [_WHOLE_RING] if disc else [box for box in boxes if box.is_member]
    parents = {box.party: box for box in boxes} | {None: members[0]}
    return [
        Line(_path(_route(parents[box.parent], box, False)), "", 1.2, "rest", box.detail, "", 0j)
        for box in boxes
        if box.sort == "more" and (box.parent is not None or len(members) == 1)
    ]


def _route(one: Box, other: Box, has_direction: bool) -> list[complex]:
    """The two ends of a straight line, or the four points of a curve."""
    apart = other.centre - one.centre
    if one.column == other.column == 0:
        aside = 3j * apart / abs(apart) * has_direction  # Opposite lines must not hide each other.
        return [_rim(one, apart) + aside, _rim(other, -apart) + aside]
    way = float(np.sign(apart.real))
    leaves, arrives = (way, -way) if one.column != other.column else (-np.sign(one.column),) * 2
    aside = 5j * (way < 0) * has_direction
    start, end = _side(one, leaves, other) + aside, _side(other, arrives, one) + aside
    pull = max(abs((end - start).real) / 2, 30)
    return [start, start + leaves * pull, end + arrives * pull, end]


def _side(box: Box, way: float, towards: Box) -> complex:
    """Where a line meets a box's left or right side. Those from above arrive higher up."""
    apart = towards.centre - box.centre
    if box.sort == "disc":
        return apart / abs(apart) * box.size.real / 2
    if box.is_expanded and way * box.column > 0:  # The button that folds it is on this side.
        return box.centre + way * (box.size.real / 2 + _MARGIN - 4)
    lean = 1j * np.clip(apart.imag / 14, -box.size.imag / 2 + 4, box.size.imag / 2 - 4)
    return box.centre + way * (box.size.real / 2 + 1) + lean


def _rim(box: Box, direction: complex) -> complex:
    """Where a line from a box's middle leaves it."""
    reach = max(
        abs(direction.real) / (box.size.real + 4), abs(direction.imag) / (box.size.imag + 4)
    )
    return box.centre + direction / reach / 2


def _path(points: list[complex]) -> str:
    return f"M{_spelled(points[:1])}{'LC'[len(points) > 2]}{_spelled(points[1:])}"


def _head(before: complex, tip: complex) -> str:
    back = _ARROW * (before - tip) / (abs(before - tip) or 1)
    return _spelled([tip, tip + back * (1 + 0.5j), tip + back * (1 - 0.5j)])


def _spelled(points: list[complex]) -> str:
    return " ".join(f"{point.real:.0f},{point.imag:.0f}" for point in points)
