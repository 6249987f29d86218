"""A table without an edge list: each row's entity, and the values by which entities are linked."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.read_options import ReadOptions
from data_contracts.records import NOBODY
from data_contracts.wording import counted, listed, quoted
from gadmore_core.reading import terms
from gadmore_core.reading.cells import matches
from gadmore_core.reading.parties._edge_ids import (
    EdgeIds,
    check_no_twins,
    check_not_rounded,
    id_cells,
    numbered,
    spelled_like,
    twins_among,
    with_spellings_merged,
    without_unused,
)
from gadmore_core.reading.parties._placeholders import name_nobody
from gadmore_core.reading.sheets import Sheet


class EntityColumns(NamedTuple):
    """The names of the columns, as the table spells them."""

    entity: str
    links: tuple[str, ...]


def entity_columns(sheet: Sheet, options: ReadOptions) -> EntityColumns:
    """Find the columns that `options` names. A link that is named twice counts once."""
    assert options.entity is not None
    entity = sheet.require(options.entity)
    links = tuple(dict.fromkeys(map(sheet.require, options.link)))
    if entity in links:
        raise sheet.error("it is the entity, so it cannot be a link; take it out of --link", entity)
    return EntityColumns(entity, links)


def read_entity_ids(
    sheet: Sheet, columns: EntityColumns, options: ReadOptions, audit: Audit
) -> tuple[pa.Array, Array]:
    """The distinct ids, and each row's position among them. Rows without one leave the sheet."""
    if len(sheet) == 0:
        raise sheet.error("it has no rows")
    found, nobody = _numbered(sheet, columns.entity, options)
    ids, (positions,), _ = found
    is_summary = _summary_rows(sheet, columns, ids, positions)
    sheet.drop(is_summary, "with totals or a footer")
    positions = positions[~is_summary]
    is_unknown = np.append(nobody, True)[positions]
    if is_unknown.all():
        raise sheet.error("it holds no ids; name another column with --entity", columns.entity)
    sheet.drop(is_unknown, "naming nobody")
    _note_placeholders(columns.entity, found, nobody, "left out", audit)
    found = without_unused(EdgeIds(ids, positions[None, ~is_unknown]))
    if ids.type == pa.string() and not options.exact_ids:
        found = with_spellings_merged(found, audit)
        check_no_twins(sheet, found.ids, audit)
    return found.ids, found.positions[0]


def read_link_values(
    sheet: Sheet, name: str, options: ReadOptions, audit: Audit
) -> tuple[pa.Array, Array]:
    """The distinct values, and each row's position among them, or NOBODY if it has none."""
    found, nobody = _numbered(sheet, name, options)
    is_spelled = found.ids.type == pa.string() and not options.exact_ids
    if is_spelled:
        nobody |= matches(found.ids, terms.NO_ADDRESS)
    if nobody.any():
        _note_placeholders(name, found, nobody, "read as empty", audit)
        positions = np.where(np.append(nobody, True)[found.positions], NOBODY, found.positions)
        found = without_unused(EdgeIds(found.ids, positions))
    if is_spelled:
        found = with_spellings_merged(found, audit)
        # People type addresses and phone numbers in many ways, which is no reason to refuse them.
        if twins := twins_among(found.ids):
            audit.unmatched.append(f"in {name}, {twins[1]}; they are different values")
    return found.ids, found.positions[0]


def _numbered(sheet: Sheet, name: str, options: ReadOptions) -> tuple[EdgeIds, Array]:
    """One column's ids, with positions `[1, num_rows]`, and which of the ids are placeholders."""
    cells = id_cells(sheet, name)
    if cells.null_count:
        cells = spelled_like(cells, cells[:0])
    ids, positions = numbered(cells)
    found = EdgeIds(ids, positions[None])
    check_not_rounded(sheet, [name], found)
    return found, name_nobody(ids, options, found.positions)


def _summary_rows(sheet: Sheet, columns: EntityColumns, ids: pa.Array, positions: Array) -> Array:
    """Rows that have no links, and a word such as "Total" in place of the entity."""
    is_bare = positions != NOBODY
    for name in columns.links:
        is_bare &= sheet.columns[name].is_null().to_numpy()
    if ids.type != pa.string():
        return np.zeros_like(is_bare)
    is_bare[is_bare] = matches(ids.take(positions[is_bare]), terms.TOTALS)
    return is_bare


def _note_placeholders(name: str, found: EdgeIds, nobody: Array, fate: str, audit: Audit) -> None:
    if nobody.any():
        rows = counted(np.append(nobody, False)[found.positions].sum(), "row")
        words = listed(sorted(map(quoted, found.ids.filter(nobody))), 5)
        audit.ignored.append(
            f"in {name}, the placeholders of {rows} ({words}), {fate} (--exact-ids and "
            "--placeholders override)"
        )
