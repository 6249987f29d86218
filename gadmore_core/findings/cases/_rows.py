"""Events as the rows of a table."""

from typing import NamedTuple

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import NOBODY, Column
from gadmore_core.findings.cases._casebook import Casebook


class Cell(NamedTuple):
    """One value as text."""

    text: str
    sort: str  # node, value (a shared identifier), number, date or text


class Heading(NamedTuple):
    """A column's name, and the sort of its cells."""

    text: str
    sort: str
    sortable: bool = False


class Rows(NamedTuple):
    """A table of events."""

    headings: list[Heading]
    cells: list[tuple[Cell, ...]]  # for each event
    events: Array


def sorted_events(book: Casebook, events: Array, by: str = "", descending: bool = False) -> Array:
    """By the column of this name. The default is by time, or else with the largest first."""
    records = book.records
    column = next((one for one in records.edge_columns if one.name == by), None)
    if column is None:
        column, descending = records.time or records.amount, records.time is None
    if column is None:
        return events
    values = book.sizes(events) if column is records.amount else column.values[events]
    return events[np.argsort(-values if descending else values, kind="stable")]


def rows_of(book: Casebook, events: Array) -> Rows:
    """Each event's parties, its cells, and where it stands in the export."""
    records, columns = book.records, []
    nouns = records.end_nouns[: 1 if records.identifiers else 2]
    for noun, end in zip(nouns, book.graph.event_ends[:, events], strict=False):
        named = zip(book.names(end), end, strict=True)
        cells = [Cell(name, "text" if node == NOBODY else "node") for name, node in named]
        columns.append((Heading(noun, "node"), cells))
    for column in records.edge_columns:
        sort = "value" if column in records.identifiers else _sort_of(column)
        cells = [Cell(text, sort) for text in _spelled(column, events)]
        columns.append((Heading(column.name, sort, sortable=True), cells))
    texts = book.left_out.of_events(events)
    if records.origin is not None:
        origin = records.origin.take(events)
        texts += [] if origin.ids is None else [("id", origin.ids.to_pylist())]
        texts += [("row", origin.places().to_pylist())]
    for name, own in texts:
        cells = [Cell("" if text is None else str(text), "text") for text in own]
        columns.append((Heading(name, "text"), cells))
    headings, by_column = zip(*columns, strict=True)
    return Rows(list(headings), list(zip(*by_column, strict=True)), events)


def _spelled(column: Column, events: Array) -> list[str]:
    """Among amounts with cents, a whole one gets them too, so that the digits line up."""
    values = column.values[events].tolist()
    texts = [spelling.cell(column, value) if value == value else "" for value in values]
    if column.kind == "number" and any(text[-3:-2] == "." for text in texts):
        return [
            f"{text}.00" if text.strip("-").replace(",", "").isdigit() else text for text in texts
        ]
    return texts


def _sort_of(column: Column) -> str:
    return {"number": "number", "date": "date", "clock": "date"}.get(column.kind, "text")
