"""Rows that are copies of others because the export, or a part of it, was saved twice.

A packet log repeats rows too, and each is a real event. The difference is that an export copies
every row of a long stretch, and each of them equally often.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from data_contracts.graph import Array
from data_contracts.wording import counted
from gadmore_core.reading import names
from gadmore_core.reading.events._draft import Draft
from gadmore_core.reading.events._matching import fingerprints, rows_with_twins
from gadmore_core.reading.events._table import overridden_by
from gadmore_core.reading.parties import numbered
from gadmore_core.reading.sheets import as_text

_MIN_ROWS = 5  # distinct ones, for a whole table to count as copied
_MIN_STRETCH = 20
_EQUALLY_OFTEN = 0.9  # of a stretch's rows; the others may have been real repeats to begin with
_FEW_COPIES = 0.1  # for each real repeat


def whole_rows(draft: Draft, rows: Array) -> Array:
    """A fingerprint of these rows' cells. Labels and excluded columns play no part."""
    sheet = draft.table.sheet
    texts = (
        numbered(as_text(cells.take(rows)))[1]
        for name, cells in sheet.columns.items()
        if not (names.is_row_number(name) or pa.types.is_nested(cells.type))
    )
    return fingerprints([*draft.ends[:, rows], *(cells[rows] for cells in draft.cells), *texts])


def merge_copies(draft: Draft) -> None:
    """Keep one of each set of copied rows in `draft`, and say so in the audit."""
    options, records = draft.table.options, draft.records
    keys = [*draft.ends, *draft.links]
    keys += [column.values for column in (records.amount, records.time) if column]
    if options.keep_repeats or not (
        len(keys) > 2 or options.merge_repeats or _may_be_copied(draft)
    ):
        return
    suspects = rows_with_twins(fingerprints(keys))
    if len(suspects) == 0:
        return
    # Equal rows get the position of the first of them.
    groups = pd.factorize(whole_rows(draft, suspects))[0]
    first_rows = np.arange(draft.ends.shape[1])
    first_rows[suspects] = suspects[np.unique(groups, return_index=True)[1]][groups]
    counts = np.bincount(first_rows, minlength=len(first_rows))
    real = (
        np.minimum(counts, 1) if options.merge_repeats else _real_counts(draft, counts, first_rows)
    )
    if (real_rows := real.sum()) < len(counts):
        earlier = pd.Series(groups).groupby(groups).cumcount().to_numpy()
        copies = suspects[earlier >= real[first_rows[suspects]]]
        draft.drop(copies, "copied")
        draft.table.audit.merged.append(
            f"{counted(len(copies), 'row')} exported more than once, and counted once "
            + overridden_by("keep_repeats")
        )
    if left := real_rows - np.count_nonzero(real):
        repeats = f"{counted(left, 'row')} equal to another, counted as real repeats"
        draft.table.note(repeats, "merge_repeats")


def _may_be_copied(draft: Draft) -> bool:
    """A quick test for a bare list of links: if all is copied, so is the first row."""
    source, target = draft.ends
    return bool(np.count_nonzero(target[source == source[:1]] == target[:1]) > 1)


def _real_counts(draft: Draft, counts: Array, first_rows: Array) -> Array:
    """How often each distinct row really happened. `counts` is zero at all but its first place."""
    distinct, time = np.flatnonzero(counts), draft.records.time
    if not draft.is_money and (np.diff(first_rows) >= 0).all():
        return counts  # In a log, a row's repeats follow it at once.
    if len(distinct) >= _MIN_ROWS and counts[distinct].min() > 1:
        counts = counts // np.gcd.reduce(counts[distinct])
    if time is None:
        return counts
    # Two overlapping exports share a period, or else some accounts, which follow each other.
    times, is_repeated = draft.times, counts > 1
    if is_repeated.sum() < _MIN_STRETCH:
        return counts
    is_last = counts > 0
    repeats = np.flatnonzero(is_repeated[first_rows] | (counts == 0))
    is_last[repeats] = ~pd.Series(first_rows[repeats]).duplicated(keep="last")
    orders = [distinct, first_rows[is_last]]
    if (times[1:] < times[:-1]).any():
        orders.insert(0, distinct[times[distinct].argsort(kind="stable")])
    before = counts.copy()
    for order in orders:
        for repeated in _long_runs(order, is_repeated[order]):
            for copies in (3, 2):
                for stretch in _long_runs(repeated, counts[repeated] % copies == 0):
                    is_even = (counts[stretch] == copies).mean() >= _EQUALLY_OFTEN
                    # One sender may well pay a list of accounts twice within one moment.
                    if is_even and (np.ptp(times[stretch]) or np.ptp(draft.ends[0, stretch])):
                        counts[stretch] //= copies
    # In a log that is full of real repeats, a few even stretches are only a scan that tried twice.
    num_copies, num_real = before.sum() - counts.sum(), counts.sum() - len(distinct)
    return before if not draft.is_money and num_copies < _FEW_COPIES * num_real else counts


def _long_runs(rows: Array, holds: Array) -> list[Array]:
    """The long stretches of these rows throughout which `holds` is true."""
    bounds = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2)
    return [rows[start:end] for start, end in bounds[bounds[:, 1] - bounds[:, 0] >= _MIN_STRETCH]]
