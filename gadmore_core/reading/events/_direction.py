"""Who paid whom, where a row may be money in as well as money out.

A statement lists an account and the other party, and marks credits with a word, a column of their
own or a sign. Its credits are turned round, so that the source is always the payer. A list of
transfers may carry the same marks, but its columns already say who paid, so nothing is turned.
"""

from dataclasses import replace

import numpy as np

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.records import DAY, NOBODY
from data_contracts.wording import counted
from gadmore_core.reading import names
from gadmore_core.reading.events._draft import Draft
from gadmore_core.reading.events._indicators import Indicator
from gadmore_core.reading.events._matching import pairs_in_order, pairs_within
from gadmore_core.reading.events._table import overridden_by

_SETTLEMENT = 5 * DAY  # the longest that a credit may be booked after its debit
_MANY_PAIRS = 0.1  # of the rows; more debits than this do not find a credit by chance
_FEW_NEGATIVES = 0.25  # refunds are rarer than this, and a statement's debits seldom are
_NEARLY_ALL = 0.9
_SAMPLE = 4000
_NEGATIVES = {
    "out": "a negative amount is money out of {0}, and a positive one is money in",
    "back": "a negative amount is money going back to {0}",
    "ignore": "{0} pays, whatever the sign of the amount",
}


def settle_who_paid(draft: Draft, marks: Indicator | None) -> Array | None:
    """Make each row run from payer to payee, with a positive amount.

    Returns which rows had a sign that says that money went back, if any had. Those are not turned.
    """
    amount, backward = draft.records.amount, None
    negative = amount.values < 0 if amount and np.nanmin(amount.values) < 0 else None
    if marks is not None:
        draft.inward = marks.inward
        is_statement = _is_statement(draft, marks)
        source = draft.table.ends.source
        effect = f"{source} receives the credits" if is_statement else f"{source} still pays"
        draft.table.note(f"{marks.title} marks money in, and {effect}", "direction", "layout")
        if negative is not None and draft.table.options.negative != "ignore":
            backward = _against_their_side(negative, marks.inward)
    elif negative is not None:
        meaning = _meaning_of_negatives(draft, negative)
        draft.table.note(_NEGATIVES[meaning].format(draft.table.ends.source), "negative")
        is_statement = meaning == "out"
        draft.inward, backward = (None, negative) if meaning == "back" else (~negative, None)
    else:
        _check_direction_is_known(draft)
        return None
    if amount and negative is not None:
        draft.records = replace(draft.records, amount=replace(amount, values=np.abs(amount.values)))
    if is_statement and draft.inward is not None:
        draft.turn(draft.inward)
        draft.records = replace(draft.records, end_nouns=("sender", "receiver"))
    return backward


def merge_both_sides(draft: Draft) -> None:
    """A payment between two accounts of one bank is on both their statements. The debit stays."""
    if draft.inward is None or draft.table.options.keep_both_sides:
        return
    keys = [*draft.ends, *([] if draft.is_reversal is None else [draft.is_reversal])]
    credits = np.empty(0, dtype=np.int64)
    if draft.ids is not None:
        ids = np.where(draft.ids < 0, -1 - np.arange(len(draft.ids)), draft.ids)
        credits = pairs_within([*keys, ids], draft.inward, draft.times, np.inf)[1]
    if len(credits) == 0:
        credits = pairs_within([*keys, *draft.sums], draft.inward, draft.times, _reach(draft))[1]
        if draft.records.currency and draft.records.time:
            credits = np.append(credits, _across_currencies(draft, keys))
    if len(credits):
        draft.drop(credits, "listed from the other side")
        draft.table.audit.merged.append(
            f"{counted(len(credits), 'event')} listed from both sides, and counted once "
            + overridden_by("keep_both_sides")
        )


def _across_currencies(draft: Draft, keys: list[Array]) -> Array:
    """Each side may show a payment in its own currency. Then only the time can match them."""
    assert draft.inward is not None and draft.records.currency is not None
    paired = pairs_within([*keys, *draft.sums], draft.inward, draft.times, _reach(draft))
    rest = np.setdiff1d(np.arange(len(draft.inward)), paired)
    pairs = rest[
        pairs_within([key[rest] for key in keys], draft.inward[rest], draft.times[rest], 0)
    ]
    debit, credit = draft.records.currency.values[pairs]
    return pairs[1, debit != credit]


def _is_statement(draft: Draft, marks: Indicator) -> bool:
    options, kind = draft.table.options, draft.table.ends.kind
    if options.layout:
        return options.layout == "statement"
    if _pair_up(draft, marks.inward, turned=True):
        return True
    if kind == "payer" or _pair_up(draft, marks.inward, turned=False) or not marks.inward.any():
        return False
    is_given = bool(draft.table.given.keys() & {"direction", "debit"})
    if kind == "statement" or is_given or (kind == "holder" and marks.is_named):
        return True
    source, target = draft.table.ends
    raise draft.table.sheet.error(
        f"{marks.title} marks some rows as credits; give --layout statement if {source} receives "
        f"those, or --layout transfers if {source} pays {target} in every row"
    )


def _meaning_of_negatives(draft: Draft, negative: Array) -> str:
    options, share = draft.table.options, negative.mean()
    kind = "payer" if options.layout == "transfers" else draft.table.ends.kind
    if options.negative or options.layout == "statement":
        return options.negative or "out"
    if not (draft.sums[0] > 0).any():
        return "ignore"
    if not options.layout and _pair_up(draft, ~negative, turned=True):
        return "out"
    if kind == "statement":
        # With few negatives, it may be a shop's statement, or a card's, whose charges are positive.
        if share >= _FEW_NEGATIVES:
            return "out"
    elif kind == "payer" and _is_seen_from_the_payers(draft, negative):
        return "ignore"
    elif share < _FEW_NEGATIVES or _undo_earlier_rows(draft, negative):
        return "back"
    elif kind == "holder" and share > 1 - _FEW_NEGATIVES:
        return "out"
    raise _unclear_negatives(draft, negative)


def _unclear_negatives(draft: Draft, negative: Array) -> InvalidDataError:
    source, _ = draft.table.ends
    assert draft.records.amount is not None
    return draft.table.sheet.error(
        f"{negative.sum():,} of {len(negative):,} amounts are negative, which can mean several "
        f"things. Give --negative out if they leave {source} and positive ones reach it, "
        f"--negative back if they are refunds to {source}, --negative ignore if {source} always "
        "pays, or --amount-kind rating if they are no money",
        draft.records.amount.name,
        negative.argmax(),
    )


def _is_seen_from_the_payers(draft: Draft, negative: Array) -> bool:
    """PayPal signs an amount as the account's owner sees it, and a ledger lists it both ways."""
    source, target = draft.ends
    owners = np.unique(source[negative])
    is_received = np.isin(target[~negative], owners) & ~np.isin(source[~negative], owners)
    is_common = negative.mean() >= _FEW_NEGATIVES
    return bool(is_received.mean() >= _NEARLY_ALL) or (
        is_common and _pair_up(draft, ~negative, turned=False)
    )


def _undo_earlier_rows(draft: Draft, negative: Array) -> bool:
    pairs = pairs_in_order([*draft.ends, *map(np.abs, draft.sums)], negative, draft.times)
    return bool(pairs.shape[1] >= _NEARLY_ALL * negative.sum())


def _against_their_side(negative: Array, inward: Array) -> Array | None:
    """Debits may all be negative, or all positive. One with the other sign is a reversal."""
    odd = np.zeros(len(negative), dtype=bool)
    for side in (inward, ~inward):
        odd[side] = negative[side] != (2 * negative[side].sum() > side.sum())
    return odd if odd.any() else None


def _pair_up(draft: Draft, inward: Array, turned: bool) -> bool:
    """Whether many debits have a credit of the same payment, once credits are `turned` or not."""
    keys = [*draft.turned(inward & turned), *map(np.abs, draft.sums)]
    # Against columns that name the payer, only rows of the very same moment are proof.
    reach = 0 if draft.table.ends.kind == "payer" else _reach(draft)
    least = _MANY_PAIRS * (1 + (draft.table.ends.kind == "payer")) * len(inward)
    return bool(pairs_within(keys, inward, draft.times, reach).shape[1] >= least)


def _reach(draft: Draft) -> float:
    return _SETTLEMENT if draft.records.time and draft.records.time.kind == "date" else 0


def _check_direction_is_known(draft: Draft) -> None:
    """Refuse what is plainly a statement, if nothing in it tells debits from credits."""
    table, options = draft.table, draft.table.options
    is_settled = options.layout == "transfers" or options.directed or options.undirected
    if not draft.is_money or is_settled or "direction" in table.absent:
        return
    has_balance = any(names.mentions(name, names.BALANCE) for name in table.names)
    is_statement = options.layout == "statement" or (table.ends.kind == "statement" and has_balance)
    if is_statement or (draft.records.time and _is_listed_both_ways(draft)):
        raise table.sheet.error(
            "it looks like a statement, but nothing tells its debits from its credits; name that "
            "column with --direction and its values for money out with --outgoing, or give "
            f"--layout transfers if {table.ends.source} pays in every row"
        )
    if table.ends.kind == "statement":
        table.note(f"nothing marks credits, so {table.ends.source} pays in every row", "direction")


def _is_listed_both_ways(draft: Draft) -> bool:
    """Whether many rows have a mirror image at the same moment. A sample of the pairs tells."""
    assert draft.records.time is not None
    source, target = draft.ends
    mask = 2 ** (len(source) // _SAMPLE).bit_length() - 1
    rows = np.flatnonzero((source + target) & mask == 0)
    rows = rows[(draft.sums[0][rows] > 0) & (draft.ends[:, rows] != NOBODY).all(axis=0)]
    keys = [*np.sort(draft.ends[:, rows], axis=0), draft.sums[0][rows]]
    times = np.nan_to_num(draft.records.time.values[rows])
    num_pairs = pairs_within(keys, source[rows] < target[rows], times, 0).shape[1]
    return bool(num_pairs >= max(10, _MANY_PAIRS * len(rows)))
