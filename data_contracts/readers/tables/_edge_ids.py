"""The ids at the ends of the edges, each distinct one numbered."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.readers.sheets import Sheet, as_text
from data_contracts.readers.tables._ends import are_different_things
from data_contracts.threads import in_threads
from data_contracts.wording import counted, quoted

_ROUNDED_BY_A_SPREADSHEET = r"^\d[.,]\d{1,5}E\+\d\d$"
_SAVED_BY_NUMPY = r"^\d\.\d{18}e\+(0\d|1[0-5])$"
_NULL_WORDS = ["NA", "NULL", "null", "\\N", "nan", "NaN", "None"]


class EdgeIds(NamedTuple):
    ids: pa.Array  # distinct; int64 if the tables typed them so, and text otherwise
    edge_index: Array  # [2, num_edges], positions in `ids`


def id_cells(sheet: Sheet, name: str) -> pa.ChunkedArray:
    """A column as int64, if it was typed as whole numbers, or as text."""
    cells = sheet.columns[name]
    if pa.types.is_floating(cells.type) and pc.any(infinite := pc.is_inf(cells)).as_py():
        raise sheet.error("an id cannot be infinite", name, pc.index(infinite, True).as_py())
    if cells.type == pa.string() and _all_match(cells, _SAVED_BY_NUMPY):
        return as_text(cells.cast(pa.float64()))
    try:
        is_number = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)
        return cells.cast(pa.int64() if is_number else pa.string())
    except pa.ArrowInvalid:  # fractions, or beyond int64
        return as_text(cells)
    except pa.ArrowNotImplementedError:
        raise sheet.error(f"ids must be text or numbers, not {cells.type}", name) from None


def read_edge_ids(sheet: Sheet, ends: tuple[str, str], bipartite: bool, audit: Audit) -> EdgeIds:
    """Rows that lack an end, such as a line of totals, are dropped from the sheet."""
    cleaned = in_threads(_without_null_words, map(sheet.columns.get, ends), len(sheet))
    sheet.columns |= zip(ends, cleaned, strict=True)
    _drop_incomplete_rows(sheet, ends, audit)
    source, target = (id_cells(sheet, name) for name in ends)
    if bipartite:
        source, target = prefixed(ends[0], source), prefixed(ends[1], target)
    elif source.type != target.type:
        source, target = as_text(source), as_text(target)
    source, target = spelled_like(source, target), spelled_like(target, source)
    ids, positions = _numbered(pa.chunked_array(source.chunks + target.chunks, source.type))
    found = EdgeIds(ids, positions.reshape(2, len(sheet)))
    _check_ids(sheet, ends, found)
    return found


def prefixed(name: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(f"{name}:", as_text(cells), "")


def spelled_like(cells: pa.ChunkedArray, others: pa.ChunkedArray | pa.Array) -> pa.ChunkedArray:
    """pandas writes 17 as 17.0 in a column that has an empty cell, but not in the others."""
    fraction = r"^-?\d+\.0$"
    is_text = cells.type == pa.string() and len(cells) > 0
    if is_text and _all_match(cells, fraction) and not _all_match(others, fraction):
        return pc.utf8_slice_codeunits(cells, 0, -2)
    return cells


def _numbered(cells: pa.ChunkedArray) -> tuple[pa.Array, Array]:
    if cells.type == pa.string():
        from data_contracts.readers.tables._text_numbering import numbered_text  # it loads numba

        return numbered_text(cells)
    encoded = pc.dictionary_encode(cells).combine_chunks()
    return encoded.dictionary, encoded.indices.to_numpy()


def _all_match(cells: pa.ChunkedArray | pa.Array, pattern: str) -> bool:
    parts = (as_text(part) for part in (cells[:100], cells))  # the first few usually settle it
    return all(pc.all(pc.match_substring_regex(part, pattern)).as_py() for part in parts)


def _without_null_words(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Among plain whole numbers, NA and NULL are how R and databases write an empty cell."""
    if cells.type != pa.string():
        return cells
    empty = pc.is_in(cells, pa.array(_NULL_WORDS))
    if not pc.any(empty).as_py():
        return cells
    rest = pc.if_else(empty, None, cells)
    return rest if _all_match(rest, r"^(0|[1-9]\d*)$") else cells


def _drop_incomplete_rows(sheet: Sheet, ends: tuple[str, str], audit: Audit) -> None:
    if not any(sheet.columns[name].null_count for name in ends):
        return
    source, target = (sheet.columns[name].is_valid().to_numpy() for name in ends)
    complete = source & target
    first = complete.argmin()
    if complete.mean() < 0.5:
        name = ends[1] if source[first] else ends[0]
        raise sheet.error("the id is missing here and in most other rows", name, first)
    audit.ignored.append(
        f"{counted((~complete).sum(), 'row')} with no {ends[0]} or no {ends[1]} "
        f"(the first is row {sheet.row_numbers[first]})"
    )
    sheet.keep(complete)


def _check_ids(sheet: Sheet, ends: tuple[str, str], found: EdgeIds) -> None:
    ids, edge_index = found
    if ids.type == pa.string():
        rounded = pc.match_substring_regex(ids, _ROUNDED_BY_A_SPREADSHEET)
        if pc.any(rounded).as_py():
            position = pc.index(rounded, True).as_py()
            row, end = np.argwhere(position == edge_index.T)[0]
            raise sheet.error(
                f"the id {quoted(ids[position])} has been rounded by a spreadsheet, which merges "
                "different nodes; export the ids as text",
                ends[end],
                row,
            )
    if are_different_things(*ends):
        at_source, at_target = (np.bincount(end, minlength=len(ids)) > 0 for end in edge_index)
        if shared := (at_source & at_target).sum():
            raise sheet.error(
                f"{ends[0]} and {ends[1]} sound like different things, but share "
                f"{counted(shared, 'id')}; add --bipartite to keep them apart, or rename the "
                "columns source and target if an id means the same node in both"
            )
