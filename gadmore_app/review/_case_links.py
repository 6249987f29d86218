"""What the address of a case's page says, and the addresses that its links lead to."""

import re
from typing import NamedTuple

import numpy as np
from starlette.datastructures import QueryParams

from data_contracts.graph import Array
from gadmore_app.review._site import address, whole_number
from gadmore_core.findings.cases import Box, Case, Cell, Line

_NEIGHBOURS, _MAX_NEIGHBOURS = 6, 54  # on each side of the picture
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"


class Choice(NamedTuple):
    """Some of a case's events that the table can show."""

    title: str
    events: Array
    is_tab: bool = True  # If not, it is offered only while it is chosen.


class CaseLinks:
    """The parameters are `rows`, `sort`, `reverse` and `start` for the table of events, and
    `open` and `show` for the picture."""

    def __init__(self, page: str, query: QueryParams, case: Case) -> None:
        self._page, self._query, self._case = page, query, case
        self.toggled = set(map(int, re.findall("[0-9]{1,12}", query.get("open", ""))))
        self.most = min(whole_number(query, "show") or _NEIGHBOURS, _MAX_NEIGHBOURS)
        self.choices = self._choices()
        asked = query.get("rows", "")
        self.chosen = asked if asked in self.choices else next(iter(self.choices))

    def _choices(self) -> dict[str, Choice]:
        """By the value of `rows`. The first is the default."""
        case, book = self._case, self._case.book
        choices = {"all": Choice("All", case.events)}
        if len(case.picked) and not np.array_equal(case.picked, case.events):
            choices = {"cited": Choice("Behind the reasons", case.picked)} | choices
        for side, events in book.sides(case.members, case.events).items():
            if 0 < len(events) < len(case.events):
                choices[side] = Choice(side.capitalize(), events)
        for finding in case.findings:
            choices[finding.kind] = Choice("Behind one reason", finding.events, False)
        for at, finding in enumerate(case.further):
            choices[f"further-{at}"] = Choice("Behind one sign", finding.events, False)
        asked, column = self._query.get("rows", ""), book.records.time
        if column and (period := re.fullmatch(f"({_NUMBER})_({_NUMBER})", asked)):
            times = column.values[case.events]
            events = case.events[(times >= float(period[1])) & (times < float(period[2]))]
            title = book.wording.period(events).strip() or "in that period"
            choices[asked] = Choice(title[0].upper() + title[1:], events, False)
        pair = re.fullmatch("pair-([0-9]{1,12})-([0-9]{1,12})", asked)
        nodes = np.array(list(map(int, pair.groups())) if pair else [])
        if pair and nodes.max() < book.graph.num_nodes:
            one, other = (book.analysed.events_of([node]) for node in nodes)
            events = np.intersect1d(one, other, assume_unique=True)
            choices[asked] = Choice("Between the two", events, False)
        return choices

    def changed(self, **changes: object) -> str:
        """This page, with some parameters changed."""
        return address(self._page, self._query, **changes)

    def of_rows(self, key: str) -> str:
        """This page, with one of the `choices` in its table."""
        return self.changed(rows=key, start=None)

    def of_period(self, period: tuple[float, float]) -> str:
        """The events in one bar of the timeline."""
        return self.of_rows("_".join(np.format_float_positional(end, trim="-") for end in period))

    def of_cell(self, cell: Cell) -> str:
        """A node's page, or a search for those that share a value."""
        return address("node", id=cell.text) if cell.sort == "node" else address("", q=cell.text)

    def of_box(self, box: Box) -> str | None:
        """None for a box that leads nowhere."""
        if box.sort == "more":
            return self.changed(show=3 * self.most) if self.most < _MAX_NEIGHBOURS else None
        if box.sort == "unknown" or (box.is_member and not self._case.is_ring):
            return None
        return self.of_cell(Cell(box.label, "value" if box.sort == "value" else "node"))

    def of_line(self, line: Line) -> str | None:
        """The events between two nodes."""
        num_nodes = self._case.book.graph.num_nodes
        if any(end is None or end >= num_nodes for end in line.ends):
            return None
        return self.of_rows("pair-{}-{}".format(*line.ends))

    def toggling(self, party: int) -> str:
        """This page, with a neighbour expanded or folded."""
        return self.changed(open="-".join(map(str, sorted(self.toggled ^ {party}))))

    def sorted(self, column: str) -> str | None:
        """How the table is sorted by this column, if it is."""
        if self._query.get("sort") != column:
            return None
        return "descending" if self._query.get("reverse") else "ascending"

    def sorting(self, column: str) -> str:
        """This page, sorted by a column: downwards at first, and then the other way."""
        reverse = None if self.sorted(column) == "descending" else 1
        return self.changed(sort=column, reverse=reverse, start=None)
