"""Which column gives the currency of an amount."""

import re

import numpy as np

from data_contracts.records import Column
from gadmore_core.reading import names
from gadmore_core.reading.events._table import EdgeTable

_PLAIN_WORDS = (
    names.CURRENCY | names.MAY_BE_CURRENCY | names.CODE | names.EVENT | {*names.MONEY, "iso"}
)
_NOT_OF_THE_AMOUNT = names.CONVERTED | names.BESIDE_THE_AMOUNT | {"preferred", "display"}
_SYMBOL = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₽₺₦]")


def currency_columns(table: EdgeTable) -> list[Column]:
    """Those that are named so, or that hold the codes of currencies under any name."""
    columns = table.candidates("currency")
    return columns if "currency" in table.given else list(filter(_holds_currencies, columns))


def currency_of(table: EdgeTable, amount: Column, currencies: list[Column]) -> Column | None:
    """The column whose name goes with the amount's, or else the plainest and nearest.

    None if there is none, or if the amount's own name says that it is in one currency.
    """
    if "currency" in table.given:
        return currencies[0]
    if (unit := table.reader.units.get(amount.name)) in currencies:
        return unit
    own = _qualifiers(amount.name)

    def rank(column: Column) -> tuple[int, int, float]:
        words = _qualifiers(column.name)
        places = [table.names.index(c.name) for c in (amount, column) if c.name in table.names]
        distance = abs(places[-1] - places[0] - 0.5) if places else 0  # it usually follows
        return -len(words & own), len(words), distance

    # The original_currency belongs to the original_amount, and the fee_currency to the fee.
    taken = (
        _NOT_OF_THE_AMOUNT.union(
            *(
                _qualifiers(c.name)
                for c in table.of_kind("number")
                if names.mentions(c.name, names.MONEY)
            )
        )
        - own
    )
    fitting = [column for column in currencies if not _qualifiers(column.name) & taken]
    best = min(fitting, key=rank, default=None)
    if best is None or own & _qualifiers(best.name):
        return best
    return None if own & (names.CURRENCY_CODES | names.CONVERTED) else best


def _holds_currencies(column: Column) -> bool:
    is_contract = names.mentions(column.name, {"token"}) and names.mentions(
        column.name, {"address", "contract"}
    )
    if is_contract or names.mentions(column.name, names.CURRENCY):
        return bool(column.levels)
    are_codes = np.array(
        [
            level.lower() in names.CURRENCY_CODES or bool(_SYMBOL.fullmatch(level))
            for level in column.levels[:20]
        ]
    )
    if names.mentions(column.name, names.MAY_BE_CURRENCY):
        return bool(are_codes.any())
    return 2 * int(are_codes.sum()) > len(are_codes)


def _qualifiers(name: str) -> set[str]:
    """The words that say which sum a column is about: "billing" for billing_amount."""
    return set(names.words_in(name)) - _PLAIN_WORDS
