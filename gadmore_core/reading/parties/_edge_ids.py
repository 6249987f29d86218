"""The ids at the ends of the edges, each distinct one numbered."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.id_spellings import comparable_ids, has_bytes, loosely, may_differ_loosely
from data_contracts.read_options import ReadOptions
from data_contracts.records import NOBODY
from data_contracts.wording import counted, listed, quoted
from gadmore_core.reading.parties._ends import Ends
from gadmore_core.reading.parties._id_spaces import kept_apart, must_be_kept_apart
from gadmore_core.reading.parties._placeholders import (
    name_nobody,
    summary_rows,
    without_summary_parties,
)
from gadmore_core.reading.parties._text_numbering import numbered_text, text_hashes
from gadmore_core.reading.sheets import Sheet, as_text

_ROUNDED_BY_A_SPREADSHEET = r"^\d[.,]\d{1,5}E\+\d\d$"
_SAVED_BY_NUMPY = r"^\d\.\d{18}e\+(0\d|1[0-5])$"
_MIN_TWINS, _MIN_TWIN_SHARE = 3, 0.01  # fewer may be different ids by chance


class EdgeIds(NamedTuple):
    """The distinct ids, and each row's two ends as positions among them."""

    ids: pa.Array  # distinct; int64 if the tables typed them so, and text otherwise
    positions: Array  # [2, num_rows], in `ids`, or NOBODY
    are_prefixed: bool = False  # to keep sources and targets apart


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


def read_edge_ids(sheet: Sheet, ends: Ends, options: ReadOptions, audit: Audit) -> EdgeIds:
    """Rows that name no party, such as a line of totals, are dropped from the sheet."""
    _check_mostly_filled(sheet, ends, options)
    source, target = (id_cells(sheet, name) for name in ends)
    if source.type != target.type:
        source, target = as_text(source), as_text(target)
    source, target = spelled_like(source, target), spelled_like(target, source)
    ids, positions = numbered(pa.chunked_array(source.chunks + target.chunks, source.type))
    found = EdgeIds(ids, positions.reshape(2, len(sheet)))
    check_not_rounded(sheet, ends, found)
    found = _without_placeholders(sheet, ends, found, options, audit)
    if ids.type == pa.string() and not options.exact_ids:
        found = with_spellings_merged(found, audit)
        check_no_twins(sheet, found.ids, audit)
    if must_be_kept_apart(sheet, ends, found.ids, found.positions, options, audit):
        return without_unused(EdgeIds(*kept_apart(ends, *found[:2]), are_prefixed=True))
    return found


def spelled_like(cells: pa.ChunkedArray, others: pa.ChunkedArray | pa.Array) -> pa.ChunkedArray:
    """pandas writes 17 as 17.0 in a column that has an empty cell, but not in the others."""
    fraction = r"^-?\d+\.0$"
    is_text = cells.type == pa.string() and len(cells) > 0
    if is_text and _all_match(cells, fraction) and not _all_match(others, fraction):
        return pc.utf8_slice_codeunits(cells, 0, -2)
    return cells


def numbered(cells: pa.ChunkedArray) -> tuple[pa.Array, Array]:
    """The distinct values, and each cell's position among them, or NOBODY for an empty cell."""
    filled = cells.drop_null() if cells.null_count else cells
    if cells.type == pa.string():
        values, found = numbered_text(filled)
    else:
        encoded = pc.dictionary_encode(filled).combine_chunks()
        values, found = encoded.dictionary, encoded.indices.to_numpy()
    if not cells.null_count:
        return values, found
    positions = np.full(len(cells), NOBODY, dtype=np.int32)
    positions[cells.is_valid().to_numpy()] = found
    return values, positions


def are_distinct(cells: pa.ChunkedArray) -> bool:
    """Whether every cell has a value of its own. This is much quicker than numbering them."""
    if cells.null_count or len(cells) == 0:
        return not cells.null_count
    if cells.type == pa.string():
        values = text_hashes(cells)
        values.sort()
    else:
        values = np.sort(cells.to_numpy())
    return bool((values[1:] != values[:-1]).all())


def id_order(ids: pa.Array) -> Array:
    """Shorter ids first, so that numbers written as text are in order too."""
    if ids.type != pa.string():
        return pc.sort_indices(ids).to_numpy()
    # Numbers are far quicker to sort than text, and the first 8 bytes settle nearly every pair.
    head = pc.binary_slice(pc.ascii_rpad(ids, 8, "\0").cast(pa.binary()), 0, 8).cast(pa.binary(8))
    starts = np.frombuffer(head.buffers()[1], ">u8", len(ids)).astype(np.uint64)
    table = pa.table({"length": pc.binary_length(ids), "start": starts, "id": ids})
    return pc.sort_indices(table, [(key, "ascending") for key in table.column_names]).to_numpy()


def _all_match(cells: pa.ChunkedArray | pa.Array, pattern: str) -> bool:
    parts = (as_text(part) for part in (cells[:100], cells))  # the first few usually settle it
    return all(pc.all(pc.match_substring_regex(part, pattern)).as_py() for part in parts)


def _check_mostly_filled(sheet: Sheet, ends: Ends, options: ReadOptions) -> None:
    """A column that is mostly empty is likelier to be the wrong one than to lack its parties."""
    if any(sheet.columns[name].null_count for name in ends):
        source, target = (sheet.columns[name].is_valid().to_numpy() for name in ends)
        share = (source & target).mean()
        if share == 0 or (share < 0.5 and not (options.source and options.target)):
            first = (source & target).argmin()
            raise sheet.error(
                "the id is missing here and in most other rows; name the columns of the two ends "
                "with --source and --target",
                ends.target if source[first] else ends.source,
                first,
            )


def check_not_rounded(sheet: Sheet, ends: Sequence[str], found: EdgeIds) -> None:
    """`ends` names the column of each row of the positions."""
    if found.ids.type != pa.string() or not has_bytes(found.ids, "+"):
        return
    rounded = pc.match_substring_regex(found.ids, _ROUNDED_BY_A_SPREADSHEET)
    if pc.any(rounded).as_py():
        position = pc.index(rounded, True).as_py()
        row, end = np.argwhere(position == found.positions.T)[0]
        raise sheet.error(
            f"the id {quoted(found.ids[position])} has been rounded by a spreadsheet, which merges "
            "different ids; export the ids as text",
            ends[end],
            row,
        )


def _without_placeholders(
    sheet: Sheet, ends: Ends, found: EdgeIds, options: ReadOptions, audit: Audit
) -> EdgeIds:
    ids, positions, _ = found
    nobody = name_nobody(ids, options, positions)
    if not options.exact_ids:
        positions = without_summary_parties(ids, positions)
    if nobody.any():
        positions = np.where(np.append(nobody, True)[positions], NOBODY, positions)
    if positions.min(initial=0) != NOBODY:
        return found
    is_summary = summary_rows(sheet, positions, ends)
    sheet.drop(is_summary, "with totals or a footer")
    positions = positions[:, ~is_summary]
    known = (positions != NOBODY).sum(axis=0)
    sheet.drop(known == 0, "naming nobody")
    if (known == 1).any():
        words = sorted(map(quoted, ids.filter(nobody)))
        words += ["an empty cell"] if any(sheet.columns[name].null_count for name in ends) else []
        audit.inferred.append(
            f"in {counted((known == 1).sum(), 'row')}, one party is unknown ({listed(words, 5)}); "
            "such a row links nobody, and counts for the other party (--exact-ids and "
            "--placeholders override)"
        )
    return without_unused(EdgeIds(ids, positions[:, known > 0]))


def without_unused(found: EdgeIds) -> EdgeIds:
    """Without the ids that no row has any more."""
    used = np.bincount(found.positions.ravel() + 1, minlength=len(found.ids) + 1)[1:] > 0
    renumbered = np.append(used.cumsum() - 1, NOBODY).astype(np.int32)
    return found._replace(ids=found.ids.filter(used), positions=renumbered[found.positions])


def with_spellings_merged(found: EdgeIds, audit: Audit) -> EdgeIds:
    """Ids stay as written, unless some are written in two ways."""
    comparable = comparable_ids(found.ids)
    if comparable is found.ids:
        return found
    ids, merged = numbered(pa.chunked_array([comparable]))
    if len(ids) == len(found.ids):
        return found
    audit.merged.append(
        f"{counted(len(found.ids) - len(ids), 'id')} written in a second way, such as "
        f"{quoted(ids[np.bincount(merged).argmax()])} (--exact-ids overrides)"
    )
    return EdgeIds(ids, np.append(merged, np.int32(NOBODY))[found.positions])


def check_no_twins(sheet: Sheet, ids: pa.Array, audit: Audit) -> None:
    """Many pairs such as 007 and 7 mean that a part of the table went through a spreadsheet."""
    if found := twins_among(ids):
        num_twins, twins = found
        if num_twins >= max(_MIN_TWINS, _MIN_TWIN_SHARE * len(ids)):
            raise sheet.error(
                f"it has {twins}; export all ids in the same way, as text, or add --exact-ids if "
                "they are different nodes"
            )
        audit.unmatched.append(f"{twins}; they are different nodes")


def twins_among(ids: pa.Array) -> tuple[int, str] | None:
    """How many of these distinct ids match another only loosely, and the same in words."""
    if not may_differ_loosely(ids):
        return None
    loose, groups = numbered(pa.chunked_array([loosely(ids)]))
    if not (num_twins := len(ids) - len(loose)):
        return None
    one, other = ids.filter(groups == np.bincount(groups).argmax())[:2]
    return num_twins, (
        f"{counted(num_twins, 'id')} matching another only without leading zeros or letter "
        f"case, or without spaces and signs, as {quoted(one)} and {quoted(other)} do"
    )
