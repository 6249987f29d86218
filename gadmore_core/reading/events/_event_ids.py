"""The user's own id for each event, and rows that repeat one."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from data_contracts.graph import Array
from data_contracts.records import Outcome
from data_contracts.wording import counted
from gadmore_core.reading import names
from gadmore_core.reading.cells import could_be_ids
from gadmore_core.reading.events._copies import whole_rows
from gadmore_core.reading.events._draft import Draft
from gadmore_core.reading.events._matching import fingerprints, rows_with_twins
from gadmore_core.reading.events._table import EdgeTable, overridden_by
from gadmore_core.reading.parties import are_distinct, id_cells, name_nobody, numbered

_SAMPLE = 2000
_MIN_DISTINCT = 0.2  # a table may list each event from both sides, and be exported twice
_MOSTLY_DISTINCT = 0.45
_SURE_IDS = names.vocabulary("id uuid guid uid uetr hash")


def event_id_column(table: EdgeTable) -> str | None:
    """Such as txn_id, Txhash or NtryRef. Its values must be varied, as an account's are not."""
    if "event_id" in table.given or "event_id" in table.absent:
        return table.given.get("event_id")
    taken = {*table.given.values(), *table.included}
    variety = {}
    for name in table.names:
        if name not in taken and (_is_surely_an_id(name) or _is_a_reference(name)):
            first = table.sheet.columns[name][:_SAMPLE]
            if could_be_ids(first) and len(first):
                variety[name] = pc.count_distinct(first).as_py() / len(first)
    varied = [name for name in variety if variety[name] >= _MIN_DISTINCT]
    # A ledger may number its rows as well as its payments. Only the payment's id finds repeats.
    return max(
        varied,
        key=lambda name: (_is_surely_an_id(name), names.mentions(name, names.EVENT), variety[name]),
        default=None,
    )


def _is_surely_an_id(name: str) -> bool:
    words = names.words_in(name)
    if len(words) == 1:
        return words[0] in _SURE_IDS or words[0] in ("txn", "tx", "transaction")
    return (
        names.mentions(name, names.EVENT)
        and names.mentions(name, names.EVENT_ID)
        and names.is_only(name, names.EVENT | names.EVENT_ID | names.REFERENCE)
    )


def _is_a_reference(name: str) -> bool:
    words = names.EVENT | names.EVENT_ID | names.REFERENCE | {"acct"}
    is_reference = names.mentions(name, names.REFERENCE) and names.is_only(name, words)
    return is_reference or names.key_of(name) in ("endtoendid", "e2eid")


def repeating_ids(table: EdgeTable, name: str) -> Array | None:
    """A number for each row's id, or -1 if it has none. None if each row has an id of its own."""
    cells = id_cells(table.sheet, name)
    if are_distinct(cells):
        return None
    ids, positions = numbered(cells)
    return np.where(np.append(name_nobody(ids, table.options), True)[positions], -1, positions)


def merge_repeated_ids(draft: Draft, name: str) -> None:
    """Rows with one id are one event, if they agree on its parties and its amount.

    They may differ in time and status, as a payment does that was resent or has since settled.
    """
    if draft.ids is None or draft.table.options.keep_repeats:
        return
    rows = rows_with_twins(fingerprints([draft.ids]))
    rows = rows[draft.ids[rows] >= 0]
    marks = [array for array in (draft.inward, draft.is_reversal) if array is not None]
    keys = [key[rows] for key in (draft.ids, *draft.ends, *draft.links, *draft.sums, *marks)]
    if not _identifies_payments(draft, name, rows):
        # A reference repeats from month to month, and a hash from one transfer to the next.
        is_timed = draft.is_money and draft.records.time and not _is_surely_an_id(name)
        keys.append(draft.times[rows] if is_timed else whole_rows(draft, rows))
    repeats = _all_but_the_final(draft, rows, fingerprints(keys))
    if len(repeats):
        draft.drop(repeats, "repeating an id")
        draft.table.audit.merged.append(
            f"{counted(len(repeats), 'row')} with the {name} of another, counted once "
            + overridden_by("keep_repeats", "event_id")
        )


def _identifies_payments(draft: Draft, name: str, rows: Array) -> bool:
    """Or else the id may be a batch's, a contract's or a connection's, which holds many events."""
    assert draft.ids is not None
    if "event_id" in draft.table.given:
        return True
    if not (draft.is_money and _is_surely_an_id(name)):
        return False
    is_varied = draft.ids.max() + 1 >= _MOSTLY_DISTINCT * len(draft.ids)
    keys = [draft.ids[rows], *np.sort(draft.ends[:, rows], axis=0), np.abs(draft.sums[0][rows])]
    agreeing = rows_with_twins(fingerprints(keys))
    has_stages = draft.records.outcomes is not None or draft.inward is not None
    return bool((is_varied or has_stages) and 2 * len(agreeing) >= len(rows))


def _all_but_the_final(draft: Draft, rows: Array, events: Array) -> Array:
    """Of the rows of each event, the one that stays is the earliest with its final outcome."""
    outcomes = draft.records.outcomes
    stages = pd.DataFrame({"event": events, "time": draft.times[rows]}, index=rows)
    stages["outcome"] = Outcome.COMPLETED if outcomes is None else outcomes[rows]
    stages["is_decided"] = stages["outcome"] != Outcome.PENDING
    stages = stages.sort_values(["is_decided", "time", "outcome"], kind="stable")
    final = stages[stages["outcome"] == stages.groupby("event")["outcome"].transform("last")]
    return np.setdiff1d(rows, final.drop_duplicates("event").index)
