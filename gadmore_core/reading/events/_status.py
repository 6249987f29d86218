"""Whether each payment went through."""

import re
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.read_options import NONE
from data_contracts.records import Column, Outcome
from data_contracts.wording import counted, listed, quoted
from gadmore_core.reading import names, terms
from gadmore_core.reading.cells import TRUTH
from gadmore_core.reading.events._table import EdgeTable

# The first that a status mentions decides, so "pending refund" is pending.
_MEANINGS = (
    (terms.FAILED, Outcome.FAILED),
    (terms.PENDING, Outcome.PENDING),
    (terms.STILL_COMPLETED, Outcome.COMPLETED),
    (terms.UNDONE, Outcome.UNDONE),
    (terms.COMPLETED | terms.REVERSAL | terms.ANOMALOUS, Outcome.COMPLETED),
)
_FILLERS = names.PAYMENT_STEPS | names.CODE | names.TIME_UNITS
_FILLERS |= names.vocabulary("is was has flag reason message at on set")
_APPROVED = re.compile(r"0+|0?(08|10|11|85)")  # the card networks' codes for an approval
_NOT_OF_THE_PAYMENT = (
    names.ACTORS | names.COUNTERPARTS | names.SOURCE | names.TARGET | names.CHECKS | names.TYPE
)
_CLEARLY_MOST = 0.75


class Status(NamedTuple):
    """The status column as it is written, and the outcome that each row's word means."""

    words: Column | None = None
    outcomes: Array | None = None


def read_status(table: EdgeTable, is_money: bool) -> Status:
    """A failed login still says who tried whom, so a status counts only for payments."""
    words, levels = np.full(len(table.sheet), np.nan), list[str]()
    outcomes, titles = np.full(len(table.sheet), Outcome.COMPLETED, dtype=np.int8), []
    is_asked = "status" in table.given or bool(table.options.failed)
    for column in table.candidates("status"):
        if not (is_money or is_asked or "declined" in map(str.lower, column.levels[:20])):
            continue
        if (meanings := _meanings(table, column)) is None:
            continue
        table.claim([column])
        titles.append(table.title(column))
        own = np.array([*meanings.values(), Outcome.COMPLETED], dtype=np.int8)[column.codes()]
        # With several columns, such as a status and an error, the first bad news counts.
        decides = (outcomes == Outcome.COMPLETED) & ((own != Outcome.COMPLETED) | np.isnan(words))
        outcomes[decides], words[decides] = own[decides], column.values[decides] + len(levels)
        levels += meanings
    if not titles:
        if is_asked:
            raise table.sheet.error("no column is clearly a status; name it with --status")
        return Status()
    _note(table, titles, words, levels, outcomes)
    return Status(Column(titles[0], "category", words, tuple(levels)), outcomes)


def _meanings(table: EdgeTable, column: Column) -> dict[str, Outcome] | None:
    """What to call each of the column's levels and what it means, or None if it is no status."""
    name, is_given = column.name, "status" in table.given
    is_named = is_given or (
        names.mentions(name, names.STATUS) and names.is_only(name, names.STATUS | _FILLERS)
    )
    if table.options.failed:
        return _as_the_user_says(table, column) if is_named else None
    if (
        names.is_only(name, terms.OUTCOMES | _FILLERS)
        and (outcome := _outcome_of(name)) is not None
    ):
        return _of_flags(column, outcome)
    known = {level: _outcome_of(level) for level in column.levels[:200]}
    # A result or an outcome may be a label, and a state may be Ohio, so their words must tell.
    is_vague = names.mentions(name, {"state", "result", "outcome"}) and not names.mentions(
        name, names.CODE
    )
    is_sure = is_given or (is_named and not is_vague)
    if is_sure and (codes := _of_codes(column)):
        return codes
    outcomes = set(known.values())
    is_telling = Outcome.COMPLETED in outcomes and len(outcomes - {None}) > 1
    if not (is_sure or (is_named and is_telling)):
        if not is_telling or None in outcomes or names.mentions(name, _NOT_OF_THE_PAYMENT):
            return None
        if names.mentions(name, names.STATUS):
            raise table.sheet.error(
                f"it is not clear whether this says if the payment went through; give --status "
                f"{name!r} if it does, and otherwise --status none or the column that does",
                name,
            )
    if unknown := [level for level in column.levels if known.get(level) is None]:
        if len(column.levels) == 1 and not np.isnan(column.values).any():
            return None
        raise table.sheet.error(
            f"it is not clear whether a payment with {listed(map(quoted, unknown), 5)} went "
            "through; list the values that moved no money with --failed, or give --status another "
            "column or none",
            name,
        )
    return {level: Outcome(known[level] or 0) for level in column.levels}


def _outcome_of(text: str) -> Outcome | None:
    outcome = next((outcome for words, outcome in _MEANINGS if names.mentions(text, words)), None)
    if outcome is None or not names.mentions(text, terms.NEGATIONS):
        return outcome
    return Outcome.FAILED if outcome == Outcome.COMPLETED else Outcome.COMPLETED


def _as_the_user_says(table: EdgeTable, column: Column) -> dict[str, Outcome]:
    failed = table.levels_named(column, [v for v in table.options.failed if v != NONE], "failed")
    return {
        level: Outcome.FAILED if level in failed else Outcome.COMPLETED for level in column.levels
    }


def _of_flags(column: Column, outcome: Outcome) -> dict[str, Outcome] | None:
    """For a column such as is_declined or success, or one that gives the reason for a failure."""
    is_bad = outcome != Outcome.COMPLETED
    truths = [TRUTH.get(level.lower()) for level in column.levels]
    if None not in truths:
        meanings = [
            outcome if truth else Outcome.COMPLETED if is_bad else Outcome.FAILED
            for truth in truths
        ]
    elif outcome in (Outcome.FAILED, Outcome.UNDONE):
        says_nothing = terms.NOBODY | {"", "0", "00", "ok"}
        meanings = [
            Outcome.COMPLETED if names.key_of(level) in says_nothing else outcome
            for level in column.levels
        ]
    else:
        return None
    # A column such as "confirmed" that is mostly false may be a label.
    bad = [code for code, meaning in enumerate(meanings) if meaning != Outcome.COMPLETED]
    if np.isin(column.values, bad).mean() > 0.5 and outcome != Outcome.FAILED:
        return None
    return {f"{column.name} {level}": m for level, m in zip(column.levels, meanings, strict=True)}


def _of_codes(column: Column) -> dict[str, Outcome] | None:
    """Card networks answer 00 for success, web services 200 and blockchains 1, in most rows."""
    levels = [level.lower() for level in column.levels]
    successes = [_APPROVED, re.compile(r"20\d"), *[re.compile("1|true")] * (len(levels) <= 2)]
    success = next((codes for codes in successes if levels and codes.fullmatch(levels[0])), None)
    if success is None:
        return None
    went_through = [bool(success.fullmatch(level)) for level in levels]
    if np.isin(column.values, np.flatnonzero(went_through)).mean() < _CLEARLY_MOST:
        return None
    return {
        f"{column.name} {level}": Outcome.COMPLETED if is_good else Outcome.FAILED
        for level, is_good in zip(column.levels, went_through, strict=True)
    }


def _note(
    table: EdgeTable, titles: list[str], words: Array, levels: list[str], outcomes: Array
) -> None:
    stopped = outcomes != Outcome.COMPLETED
    causes = listed((levels[int(code)] for code in np.unique(words[stopped])), 5)
    if stopped.all() and len(stopped):
        raise table.sheet.error(
            f"no payment went through ({causes}); to score them as if they had, give --status none",
            titles[0],
        )
    result = f"{counted(stopped.sum(), 'row')} ({causes}) moved no money"
    result = result if stopped.any() else "every payment went through"
    table.note(f"{' with '.join(titles)} is the status, and {result}", "status", "failed")
