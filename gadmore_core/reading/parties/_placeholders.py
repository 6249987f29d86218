"""Words such as UNKNOWN, which stand in for a party, and rows of totals, which have none."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.graph import Array
from data_contracts.id_spellings import has_bytes
from data_contracts.read_options import ReadOptions
from data_contracts.records import NOBODY
from gadmore_core.reading import terms
from gadmore_core.reading.cells import matches
from gadmore_core.reading.sheets import Sheet, as_text

_MARKS = r"^([-–—?._]+|\\N)$"  # noqa: RUF001
_UNKNOWN_SOMEONE = r"(?i)^(unknown|unidentified) [a-z]+$"
_HUB_SHARE, _HUB_RATIO, _HUB_ROWS = 0.02, 3, 10


def name_nobody(ids: pa.Array, options: ReadOptions, positions: Array | None = None) -> Array:
    """Which of these distinct ids are placeholders. `positions` are the cells that hold them."""
    nobody = np.zeros(len(ids), dtype=bool)
    if options.placeholders:
        given = pa.array([str(word).lower() for word in options.placeholders])
        nobody |= pc.is_in(pc.utf8_lower(as_text(ids)), given).to_numpy(zero_copy_only=False)
    if options.exact_ids:
        return nobody
    short = _short_ones(ids)
    if len(short) == 0:
        return nobody
    spelled = as_text(ids.take(short))
    letters = pc.utf8_normalize(pc.utf8_lower(spelled), "NFKD")
    letters = pc.replace_substring_regex(letters, r"[[:punct:] \x{300}-\x{36f}]", "")
    is_usual = pc.is_in(letters, pa.array(terms.NOBODY)).to_numpy(zero_copy_only=False)
    is_doubtful = matches(spelled, terms.MAY_BE_NOBODY)
    nobody[short] |= (is_usual | matches(spelled, f"{_MARKS}|{_UNKNOWN_SOMEONE}")) & ~is_doubtful
    if positions is not None:
        for position in short[is_doubtful]:
            nobody[position] |= _is_out_of_place(as_text(ids), position, positions)
    return nobody


def _short_ones(ids: pa.Array) -> Array:
    """The positions of the few ids that are worth a closer look: words, and runs of one digit."""
    if ids.type == pa.string():
        return np.flatnonzero(matches(ids, r"^(\D{1,24}|0+|-1|9+)$"))
    odd_numbers = pa.array([0, -1, *(10**digits - 1 for digits in range(4, 19))], ids.type)
    return np.flatnonzero(pc.is_in(ids, odd_numbers).to_numpy(zero_copy_only=False))


def _is_out_of_place(ids: pa.Array, position: int, positions: Array) -> bool:
    """Whether an id such as NA or 0 is a hub among ids that are nothing like it.

    Among whole numbers, NA need not be a hub, since that is how R writes an empty cell.
    """
    spelled, cells = ids[position].as_py(), positions == position
    is_hub = np.count_nonzero(cells) >= max(_HUB_SHARE * positions.shape[1], _HUB_ROWS)
    if not (is_hub or spelled == "NA"):
        return False
    counts = np.bincount(positions[cells.any(axis=1)].ravel() + 1, minlength=len(ids) + 1)[1:]
    others = ids.filter((counts > 0) & (np.arange(len(ids)) != position))
    if len(others) == 0:
        return False
    if spelled == "NA" and matches(others, r"^(0|[1-9]\d*)$").all():
        return True
    # Where nodes are numbered 0, 1, 2 and so on, the first is often a hub, and the last may be.
    is_in_sequence = spelled[0] in "09" and matches(ids, r"^(0*[1-9]|9{3,}[0-8])$").any()
    is_hub &= counts[position] >= _HUB_RATIO * np.median(counts[counts > 0])
    return bool(is_hub and not is_in_sequence and matches(others, r"\d").mean() > 0.9)


def without_summary_parties(ids: pa.Array, positions: Array) -> Array:
    """The same positions, but with NOBODY at both ends of rows such as "Opening balance"."""
    if ids.type != pa.string() or not has_bytes(ids, "A", "z"):
        return positions
    short = _short_ones(ids)
    balances, totals = (
        short[matches(ids.take(short), pattern)] for pattern in (terms.BALANCE_ROWS, terms.TOTALS)
    )
    if len(totals) == 0:
        return positions
    is_summary = np.isin(positions, balances).any(axis=0) | np.isin(positions, totals).all(axis=0)
    return np.where(is_summary, NOBODY, positions)


def summary_rows(sheet: Sheet, ends: Array, end_names: Sequence[str]) -> Array:
    """Which rows hold totals or balances. Each lacks a party, and most say what they are."""
    is_summary = np.zeros(len(sheet), dtype=bool)
    lacking = np.flatnonzero((ends == NOBODY).any(axis=0))
    for cells in sheet.columns.values():
        if cells.type == pa.string():
            is_summary[lacking] |= matches(cells.take(lacking), terms.TOTALS)
    # In any language, a footer is a last row with gaps, whose one party is in no other row.
    gaps = sum(not cells[-1].is_valid for cells in sheet.columns.values())
    has_empty_end = not all(sheet.columns[name][-1].is_valid for name in end_names)
    if has_empty_end and (gaps > 1 or len(lacking) == 1):
        is_summary[-1] |= (ends == ends[:, -1].max()).sum() == 1
    return is_summary
