"""Rows that send an earlier payment back. The two cancel, as if neither had happened."""

from dataclasses import replace

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import Outcome, Records
from data_contracts.wording import counted
from gadmore_core.reading import names, terms
from gadmore_core.reading.cells import TRUTH
from gadmore_core.reading.events._draft import Draft
from gadmore_core.reading.events._matching import pairs_in_order
from gadmore_core.reading.events._table import EdgeTable, overridden_by

_NAMES_A_FLAG = terms.REVERSAL | names.EVENT | {"is", "ind", "indicator", "flag"}
_MAX_LEVELS = 200


def marked_reversals(table: EdgeTable) -> Array | None:
    """The rows that a flag such as RvslInd, or a type such as "refund", marks."""
    marked = np.zeros(len(table.sheet), dtype=bool)
    for column in table.candidates("reversal"):
        name, levels = column.name, column.levels[:_MAX_LEVELS]
        if names.mentions(name, terms.REVERSAL) and names.is_only(name, _NAMES_A_FLAG):
            says_so = [bool(TRUTH.get(level.lower())) for level in levels]
            table.claim([column])
        else:
            says_so = [_is_reversal(level, name) for level in levels]
        if any(says_so):
            marked |= np.isin(column.values, np.flatnonzero(says_so))
            table.note(f"{table.title(column)} marks reversals", "exclude")
    return marked if marked.any() else None


def _is_reversal(level: str, name: str) -> bool:
    """A tax refund is a payment like any other."""
    if names.mentions(name, names.TYPE):
        is_other = names.mentions(level, {"tax", "fee"})
        return names.mentions(level, terms.REVERSAL_TYPES) and not is_other
    return names.key_of(level) in terms.REVERSAL


def point_reversals_back(draft: Draft, backward: Array | None) -> None:
    """Make each reversal run from the payee of its original to the payer.

    Some exports repeat the original's ends, and others swap them. The way that finds more
    originals is taken. `backward` are the rows with a negative amount, which usually repeat them.
    """
    if backward is None and draft.is_reversal is None:
        return
    nothing = np.zeros(draft.ends.shape[1], dtype=bool)
    marked = nothing if draft.is_reversal is None else draft.is_reversal
    turned = nothing if backward is None else backward
    draft.is_reversal = marked | turned
    if draft.inward is None and draft.table.ends.kind != "payer":
        turned = draft.is_reversal  # a customer stays in the customers' column
    ways = (turned, turned ^ draft.is_reversal)
    draft.turn(max(ways, key=lambda rows: _cancelling(draft, draft.turned(rows)).size))


def cancel_reversals(draft: Draft, id_column: str | None) -> None:
    """A reversal without an original, such as a partial refund, remains as a payment back."""
    if draft.is_reversal is None or draft.table.options.keep_reversals:
        return
    pairs = _cancelling(draft, draft.ends)
    if left := draft.is_reversal.sum() - pairs.shape[1]:
        payments = counted(left, "reversal")
        draft.table.note(f"{payments} without an original, read as money sent back", "negative")
    if pairs.size:
        rows = np.sort(pairs.ravel())
        cancelled = Records(ends=draft.ends[:, rows], origin=draft.origin(id_column).take(rows))
        draft.records = replace(draft.records, cancelled=cancelled)
        draft.drop(rows, "cancelled by reversal")
        draft.table.audit.merged.append(
            f"{counted(pairs.shape[1], 'payment')} and as many reversals, which cancel "
            + overridden_by("keep_reversals")
        )


def _cancelling(draft: Draft, ends: Array) -> Array:
    """The positions of originals and of their reversals, `[2, num_pairs]`."""
    assert draft.is_reversal is not None
    keys = [*np.where(draft.is_reversal, ends[::-1], ends), *draft.sums]
    outcomes = draft.records.outcomes
    if outcomes is not None:  # a declined refund cancels nothing
        keys.append(outcomes >= Outcome.COMPLETED)
    return pairs_in_order(keys, draft.is_reversal, draft.times)
