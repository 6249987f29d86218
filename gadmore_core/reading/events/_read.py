"""The steps that turn an edge table's rows into events, in their order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.read_options import ReadOptions
from data_contracts.records import NOBODY, Column, Records
from data_contracts.wording import counted, listed
from gadmore_core.reading import names
from gadmore_core.reading.cells import described
from gadmore_core.reading.events._amounts import read_amount
from gadmore_core.reading.events._attributes import attribute_names, with_attributes_on_nodes
from gadmore_core.reading.events._copies import merge_copies
from gadmore_core.reading.events._direction import merge_both_sides, settle_who_paid
from gadmore_core.reading.events._draft import Draft
from gadmore_core.reading.events._event_ids import (
    event_id_column,
    merge_repeated_ids,
    repeating_ids,
)
from gadmore_core.reading.events._indicators import Indicator, read_indicator
from gadmore_core.reading.events._ratings import rating_among
from gadmore_core.reading.events._reversals import (
    cancel_reversals,
    marked_reversals,
    point_reversals_back,
)
from gadmore_core.reading.events._status import read_status
from gadmore_core.reading.events._table import EdgeTable
from gadmore_core.reading.events._times import read_time
from gadmore_core.reading.events._undirected import settle_whether_directed
from gadmore_core.reading.parties import Ends, EntityColumns
from gadmore_core.reading.sheets import Sheet


def read_events(
    sheet: Sheet, ends: Ends, positions: Array, options: ReadOptions, audit: Audit
) -> Records:
    """`positions` are each row's two parties, numbered in order of id, `[2, num_rows]`.

    Rows that are no events of their own are dropped from the sheet, which counts them.
    """
    table = EdgeTable(sheet, ends, options, audit)
    id_column = event_id_column(table)
    draft, marks = _with_roles(table, positions, id_column)

    _merge_repeats(draft, id_column)
    if marks is not None and draft.inward is not None:
        marks = marks._replace(inward=draft.inward)
    point_reversals_back(draft, settle_who_paid(draft, marks))
    merge_both_sides(draft)
    cancel_reversals(draft, id_column)
    settle_whether_directed(draft)
    return _finished(draft, id_column)


def read_entity_events(
    sheet: Sheet,
    columns: EntityColumns,
    entities: Array,
    links: Sequence[Array],
    num_nodes: int,
    options: ReadOptions,
    audit: Audit,
) -> Records:
    """`entities` is each row's node, and `links` its value in each link column, or NOBODY.

    Every event stays with its entity, so no row is turned round or cancelled. The identifiers
    hold the numbers in `links`, and have no levels yet.
    """
    table = EdgeTable(sheet, Ends(columns.entity, columns.entity), options, audit, columns.links)
    id_column = event_id_column(table)
    draft, _ = _with_roles(table, np.stack([entities, np.full_like(entities, NOBODY)]), id_column)
    identifiers = tuple(
        Column(table.reader.title(name), "category", np.where(codes == NOBODY, np.nan, codes))
        for name, codes in zip(columns.links, links, strict=True)
    )
    nouns = (table.reader.title(columns.entity), Records.end_nouns[1])
    draft.records = replace(draft.records, identifiers=identifiers, end_nouns=nouns)

    _merge_repeats(draft, id_column)
    _drop_signs(draft)
    draft.records = with_attributes_on_nodes(table, draft.records, num_nodes)
    return _finished(draft, id_column)


def _merge_repeats(draft: Draft, id_column: str | None) -> None:
    if id_column:
        merge_repeated_ids(draft, id_column)
    if not id_column or draft.ids is not None:
        merge_copies(draft)
    draft.cells.clear()


def _drop_signs(draft: Draft) -> None:
    """Without a second party, money has no way to go, and only its size is kept."""
    if amount := draft.records.amount:
        marked = (amount.values < 0) | (False if draft.inward is None else draft.inward)
        if marked.any():
            rows = counted(marked.sum(), "row")
            draft.table.note(f"in {rows}, a credit or negative amount counts by its size", "amount")
            sizes = replace(amount, values=np.abs(amount.values))
            draft.records = replace(draft.records, amount=sizes)


def _with_roles(
    table: EdgeTable, positions: Array, id_column: str | None
) -> tuple[Draft, Indicator | None]:
    """Each row as it was written, with a role for every column."""
    if id_column:
        table.note(f"{id_column} is each event's own id", "event_id")
    table.type_columns(id_column)
    cells = [column.values for column in table.columns.values()]
    if table.links:
        table.attributes = attribute_names(table.columns.values(), positions[0])
    time = read_time(table, positions)
    amount = read_amount(table, positions[0])
    table.sheet.require_in_every_part(column.name for column in (time, amount.column) if column)
    is_reversal = marked_reversals(table) if amount.is_money and not table.links else None
    is_signed = amount.column is not None and np.nanmin(amount.column.values) < 0
    status = read_status(table, amount.is_money)
    has_signs = is_signed or amount.marks is not None
    marks = None if table.links else read_indicator(table, amount.is_money, has_signs)
    if amount.marks and "direction" not in table.absent:
        marks = amount.marks
    records = Records(
        ends=positions,
        amount=amount.column,
        currency=amount.currency,
        time=time,
        status=status.words,
        outcomes=status.outcomes,
        other_edge_columns=tuple(table.columns.values()),
        amount_flows=amount.is_money,
        directed=not table.options.undirected,
        end_nouns=(
            names.noun_in(*table.ends, "source"),
            names.noun_in(*table.ends[::-1], "target"),
        ),
    )
    ids = repeating_ids(table, id_column) if id_column else None
    return Draft(table, records, ids, marks and marks.inward, is_reversal, cells), marks


def _finished(draft: Draft, id_column: str | None) -> Records:
    """Without the columns that tell nothing, and with each column named as a sentence needs."""
    table, records = draft.table, draft.records
    noun = "row" if table.links else "edge"

    def titled(column: Column) -> Column:
        return replace(column, name=table.title(column))

    varying = [c for c in records.other_edge_columns if not (c.values == c.values[:1]).all()]
    if rating := rating_among(table, varying):
        table.note(f"{table.title(rating)} is a rating, in which higher is better", "exclude")
    others = [titled(column) for column in records.other_edge_columns if column is not rating]
    if constant := [c.name for c in others if (c.values == c.values[:1]).all()]:
        table.audit.ignored.append(f"{listed(constant)}: the same on every {noun}")
    if others := [column for column in others if column.name not in constant]:
        table.note(f"each {noun} also has {described(others)}", "exclude")
    return replace(
        records,
        origin=draft.origin(id_column),
        amount=records.amount and titled(records.amount),
        rating=rating and titled(rating),
        time=records.time and titled(records.time),
        other_edge_columns=tuple(others),
    )
