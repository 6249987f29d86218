"""Words such as UNKNOWN, which stand in for a party, and rows of totals, which have none."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.graph import Array
from data_contracts.read_options import ReadOptions
from data_contracts.readers import terms
from data_contracts.readers.cells import matches
from data_contracts.readers.sheets import Sheet, as_text
from data_contracts.records import NOBODY

_MARKS = r"^([-–—?._]+|\\N)$"  # noqa: RUF001
_MAY_BE_REAL = ("NA", "Na", "Nan")  # Namibia, sodium, and a first name
_HUB_SHARE, _HUB_RATIO, _HUB_ROWS = 0.02, 3, 10


def name_nobody(ids: pa.Array, options: ReadOptions, positions: Array | None = None) -> Array:
    """Which of these distinct ids are placeholders. `positions` are the cells that hold them."""
    nobody = np.zeros(len(ids), dtype=bool)
    if options.placeholders:
        given = pa.array([str(word).lower() for word in options.placeholders])
        nobody |= pc.is_in(pc.utf8_lower(as_text(ids)), given).to_numpy(zero_copy_only=False)
    if ids.type != pa.string() or options.exact_ids:
        return nobody
    wordy = np.flatnonzero(matches(ids, r"^\D{1,24}$"))
    if len(wordy) == 0:
        return nobody
    words = ids.take(wordy)
    letters = pc.replace_substring_regex(pc.utf8_lower(words), r"[[:punct:] ]", "")
    is_usual = pc.is_in(letters, pa.array(terms.NOBODY)).to_numpy(zero_copy_only=False)
    for position in wordy[is_usual | matches(words, _MARKS)]:
        nobody[position] |= ids[position].as_py() not in _MAY_BE_REAL or (
            positions is not None and _is_out_of_place(ids, position, positions)
        )
    return nobody


def _is_out_of_place(ids: pa.Array, position: int, positions: Array) -> bool:
    """R writes NA for an empty cell. That shows among whole numbers, or if NA is a hub."""
    beside = np.unique(positions[(positions == position).any(axis=1)])
    others = ids.take(beside[(beside != position) & (beside != NOBODY)])
    if len(others) and matches(others, r"^(0|[1-9]\d*)$").all():
        return True
    counts = np.bincount(positions.ravel() + 1)[1:]
    least = max(_HUB_SHARE * counts.sum() / 2, _HUB_RATIO * np.median(counts), _HUB_ROWS)
    return bool(counts[position] >= least and matches(ids, r"\d").mean() > 0.9)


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
