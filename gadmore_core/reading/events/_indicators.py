"""A column that says whether each row is money out or money in, as DBIT and CRDT do."""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import Column
from data_contracts.wording import listed, quoted
from gadmore_core.reading import names, terms
from gadmore_core.reading.cells import TRUTH
from gadmore_core.reading.events._table import EdgeTable

# Money out, then money in. D is a debit beside C, but a deposit beside W.
_LETTERS = ("dc", "dk", "sh", "wd", "oi", "sr", "-+", ("-1", "1"))
_NAMES_A_DIRECTION = names.DIRECTION | names.OUTGOING | names.INCOMING | names.EVENT | names.CODE
_NAMES_A_DIRECTION |= names.vocabulary("ind indicator flag is or kennzeichen")
_MAX_LEVELS = 50


class Indicator(NamedTuple):
    """A column's name, and for each row whether it marks money coming in."""

    title: str
    inward: Array
    is_named: bool  # the name says that it is a direction, as "type" does not


def read_indicator(table: EdgeTable, is_money: bool, has_signs: bool) -> Indicator | None:
    """`has_signs` says that the direction is known without such a column."""
    found, unclear, kind = [], [], table.ends.kind
    if not (is_money or kind == "statement" or "direction" in table.given):
        return None
    for column in table.candidates("direction"):
        is_named = "direction" in table.given or _is_named(table, column)
        is_other = names.mentions(column.name, names.NOT_DIRECTION)
        if not is_named and (is_other or len(column.levels) > _MAX_LEVELS):
            continue
        sides = _sides(table, column, is_named or kind == "statement")
        unknown = [level for level, side in zip(column.levels, sides, strict=True) if side is None]
        has_both = {True, False} <= set(sides)
        if sides and not unknown and (has_both or is_named or kind == "statement"):
            # Where only one side is marked, as with "5.00 CR", the empty cells are the other.
            sides.append(not has_both and not sides[0])
            inward = np.array(sides)[column.codes()]
            found.append(Indicator(table.title(column), inward, is_named))
            table.claim([column])
        elif unknown and (is_named or _may_be_one(table, column, sides, is_money)):
            unclear.append((column.name, unknown))
    if unclear and not (found or has_signs or kind == "payer"):
        name, unknown = unclear[0]
        raise table.sheet.error(
            f"it is not clear whether {listed(map(quoted, unknown), 5)} is money out or in; give "
            f"--direction {name!r} and list the values for money out with --outgoing, or give "
            f"--direction none if {table.ends.source} pays in every row",
            name,
        )
    if table.options.outgoing and not found:
        raise table.sheet.error("no column is clearly a direction; name it with --direction")
    return max(found, key=lambda indicator: indicator.is_named, default=None)


def _may_be_one(table: EdgeTable, column: Column, sides: list[bool | None], is_money: bool) -> bool:
    """A statement marks its credits somehow, so an unknown type or pair of words may be how."""
    if table.ends.kind != "statement" or table.options.layout == "transfers":
        return False
    is_likely = len(sides) == 2 or (len(sides) > 2 and names.mentions(column.name, names.TYPE))
    says_else = terms.WAYS_TO_PAY | terms.OUTCOMES | terms.REVERSAL | TRUTH.keys()
    is_unknown = not any(names.mentions(level, says_else) for level in column.levels)
    return True in sides or (is_money and is_likely and is_unknown)


def _is_named(table: EdgeTable, column: Column) -> bool:
    name = column.name
    if column in table.reader.units.values():
        return names.ends_in(name, names.DIRECTION)
    sides = sum(names.mentions(name, side) for side in (names.OUTGOING, names.INCOMING))
    is_flag = sides == 1 and all(level.lower() in TRUTH for level in column.levels)
    says_so = sides == 2 or is_flag or names.mentions(name, names.DIRECTION)
    return says_so and names.is_only(name, _NAMES_A_DIRECTION)


def _sides(table: EdgeTable, column: Column, may_be_letters: bool) -> list[bool | None]:
    """For each level, true for money in, false for money out, and None if it does not say."""
    if table.options.outgoing and _may_be_meant(table, column):
        outgoing = table.levels_named(column, table.options.outgoing, "outgoing")
        return [level not in outgoing for level in column.levels]
    levels = [level.lower() for level in column.levels]
    if (named := _side_of(column.name)) is not None and all(level in TRUTH for level in levels):
        return [bool(TRUTH[level]) == named for level in levels]
    for letters in _LETTERS if may_be_letters or names.mentions(column.name, names.TYPE) else ():
        if set(levels) <= set(letters) and (len(levels) == 2 or _is_named(table, column)):
            return [level == letters[1] for level in levels]
    return list(map(_side_of, column.levels))


def _may_be_meant(table: EdgeTable, column: Column) -> bool:
    return "direction" in table.given or _is_named(table, column)


def _side_of(text: str) -> bool | None:
    is_out, is_in = (names.mentions(text, side) for side in (terms.MONEY_OUT, terms.MONEY_IN))
    # "In" and "out" say so only at the end, as in "transfer in" but not in "in store".
    is_in &= names.words_in(text)[:1] != ("in",) or len(names.words_in(text)) == 1
    return None if is_out == is_in or names.mentions(text, {"card"}) else is_in
