"""Which column is the amount, and whether it is money."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import Column
from data_contracts.wording import listed
from gadmore_core.reading import names
from gadmore_core.reading.events._currencies import currency_columns, currency_of
from gadmore_core.reading.events._indicators import Indicator
from gadmore_core.reading.events._table import EdgeTable

_SAMPLE = 5000
_RARELY, _NEARLY_ALL = 0.05, 0.9
_MAX_COMPARED = 12
_MAX_RATING, _MIN_RATINGS = 10, 20
_NOT_MONEY = {*names.QUANTITY, *names.TIME_UNITS} - {"weight"}
_NEVER_THE_AMOUNT = names.BESIDE_THE_AMOUNT | names.STATUS | names.RATING | {"per"}
_IN_ONE_CURRENCY = names.CURRENCY_CODES | names.CONVERTED


class Amount(NamedTuple):
    """The column that was chosen as the amount, and what is known about it."""

    column: Column | None = None
    is_money: bool = False
    currency: Column | None = None  # only if there are several
    marks: Indicator | None = None  # if money in has a column of its own


def read_amount(table: EdgeTable, accounts: Array) -> Amount:
    """The amount keeps its sign. A rating is no amount, and stays among the other columns.

    `accounts` is the source of each row.
    """
    if "amount" in table.absent:
        return Amount()
    currencies = currency_columns(table)
    column, marks = _debits_and_credits(table)
    column = column or _likeliest(table, currencies)
    if column is None:
        return Amount()
    kind = table.options.amount_kind or ("money" if marks else _kind(table, column, currencies))
    if kind == "rating" or (kind == "quantity" and np.nanmin(column.values) < 0):
        table.note(f"{table.title(column)} is a signed value, and no money", "amount_kind")
        table.signed_value = column.name
        return Amount()
    table.claim([column])
    if kind == "quantity":
        table.note(f"{table.title(column)} is the amount, but no money", "amount", "amount_kind")
        return Amount(column)

    is_inverted = not (marks or table.links) and _is_positive_when_paid(table, column, accounts)
    currency = currency_of(table, column, currencies)
    may_be_mixed = "amount" not in table.given and (currency is None or len(currency.levels) > 1)
    if may_be_mixed and (converted := _converted(table, column, currencies)):
        column, currency = converted, currency_of(table, converted, currencies)
    column = replace(column, values=-column.values) if is_inverted else column
    table.claim([column, *currencies])
    subject = (
        f"{table.title(column)} is the amount, and" if column.name in table.names else "the amount"
    )
    table.note(f"{subject} is money", "amount", "amount_kind")
    _leave_out_other_sums(table)
    if currency is None or (len(currency.levels) == 1 and not np.isnan(currency.values).any()):
        return Amount(column, True, None, marks)
    table.note(
        f"{table.title(currency)} is the currency ({listed(currency.levels, 5)}), and amounts are "
        "judged within each",
        "currency",
    )
    return Amount(column, True, currency, marks)


def _debits_and_credits(table: EdgeTable) -> tuple[Column | None, Indicator | None]:
    """One amount from two columns, of which each row fills one, and which rows fill the second."""
    if "amount" in table.given:
        return None, None
    if "debit" in table.given:
        pairs = [(table.given["debit"], table.given["credit"])]
    else:
        outs, ins = (_named_for(table, side) for side in (names.OUTGOING, names.INCOMING))
        pairs = [(out, into) for out in outs for into in ins]
    for pair in pairs:
        columns = [table.columns[name] for name in pair if name in table.columns]
        if columns and ("debit" in table.given or _overlap(columns) < _RARELY):
            debit, credit = (_mostly_positive(table, name) for name in pair)
            inward = np.abs(credit) > np.abs(debit)
            values = np.where(inward, credit - debit, debit - credit)
            values[np.all([np.isnan(column.values) for column in columns], axis=0)] = np.nan
            table.claim(columns)
            table.note(f"{pair[0]} is money out, and {pair[1]} is money in", "debit", "credit")
            marks = Indicator(table.reader.title(pair[1]), inward, is_named=True)
            return Column(_shared_name(*pair), "number", values), marks
    return None, None


def _named_for(table: EdgeTable, side: frozenset[str]) -> list[str]:
    """Columns of numbers, or empty ones, whose names say money out, or money in."""
    others = (names.OUTGOING | names.INCOMING) - side | _NOT_MONEY | _NEVER_THE_AMOUNT
    return [
        name
        for name in table.names
        if names.mentions(name, side)
        and not names.mentions(name, others)
        and (table.columns[name].kind == "number" if name in table.columns else name in table.empty)
    ]


def _overlap(columns: Sequence[Column]) -> float:
    """The share of rows that have a sum in both of two columns."""
    filled = [np.nan_to_num(column.values) != 0 for column in columns]
    return float((filled[0] & filled[1]).mean()) if len(columns) == 2 else 0


def _mostly_positive(table: EdgeTable, name: str) -> Array:
    """Some banks write every debit with a minus."""
    if name not in table.columns:
        return np.zeros(len(table.sheet))
    values = np.nan_to_num(table.columns[name].values)
    return -values if np.sign(values).sum() < 0 else values


def _shared_name(debit: str, credit: str) -> str:
    """`Value_OUT(ETH)` and `Value_IN(ETH)` give "value ETH"."""
    shared = [word for word in names.words_in(debit) if word in names.words_in(credit)]
    name = " ".join(word.upper() if word in names.CURRENCY_CODES else word for word in shared)
    return name if names.mentions(name, names.MONEY) else "amount"


def _likeliest(table: EdgeTable, currencies: list[Column]) -> Column | None:
    if "amount" in table.given:
        return table.columns.get(table.given["amount"])
    numbers = [c for c in table.of_kind("number") if not _is_never_the_amount(c.name)]
    words = (
        *names.SURELY_MONEY,
        "weight",
        *names.MONEY,
        *sorted(names.CURRENCY_CODES),
        *names.QUANTITY,
    )

    def rank(column: Column) -> tuple[bool, int, int]:
        is_net = names.mentions(column.name, {"net", "netto"})
        return is_net, names.place_in(column.name, words), len(names.words_in(column.name))

    named = sorted((column for column in numbers if names.mentions(column.name, words)), key=rank)
    if not named or not names.mentions(named[0].name, names.SURELY_MONEY):
        _check_no_unnamed_pair(table, numbers)
    if not named:
        numbers = [column for column in numbers if column.name not in table.attributes]
        return numbers[0] if len(numbers) == 1 else None
    rivals = [column for column in named[1:] if rank(column) == rank(named[0])]
    if not currencies and _kind(table, named[0], currencies) == "money":
        for rival in rivals:
            if not _agree(named[0], rival) and not names.mentions(rival.name, names.CURRENCY_CODES):
                raise table.sheet.error(
                    f"{named[0].name} and {rival.name} could each be the amount; choose with "
                    "--amount, or name money out and money in with --debit and --credit"
                )
    return named[0]


def _is_never_the_amount(name: str) -> bool:
    if names.mentions(name, names.SURELY_MONEY) and names.mentions(name, names.INCLUDING):
        return False
    return names.mentions(name, _NEVER_THE_AMOUNT) or name.endswith("/s")


def _check_no_unnamed_pair(table: EdgeTable, numbers: list[Column]) -> None:
    """Two columns of which each row fills exactly one are debits and credits, in any language."""
    samples = [replace(c, values=c.values[:_SAMPLE]) for c in numbers[:_MAX_COMPARED]]
    for pair in combinations((column for column in samples if _has_cents(column.values)), 2):
        shares = [(np.nan_to_num(column.values) != 0).mean() for column in pair]
        if _overlap(pair) == 0 and sum(shares) >= _NEARLY_ALL:
            raise table.sheet.error(
                f"each row has a sum in either {table.title(pair[0])} or {table.title(pair[1])}; "
                "name money out and money in with --debit and --credit"
            )


def _agree(one: Column, other: Column) -> bool:
    """Whether one is the other at some rate, give or take a fee, so that both rank alike."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.log(np.abs(one.values[:_SAMPLE] / other.values[:_SAMPLE]))
    ratios = ratios[np.isfinite(ratios)]
    return len(ratios) > 0 and (np.abs(ratios - np.median(ratios)) < 0.1).mean() >= _NEARLY_ALL


def _kind(table: EdgeTable, column: Column, currencies: list[Column]) -> str:
    """Money, quantity or rating: by the name if it tells, and otherwise by the values."""
    name, values = column.name, column.values[:_SAMPLE]
    if names.mentions(name, names.RATING):
        return "rating"
    if names.mentions(name, _NOT_MONEY):
        return "quantity"
    if currencies or names.mentions(name, {*names.SURELY_MONEY, *names.CURRENCY_CODES}):
        return "money"
    known = values[~np.isnan(values)]
    if (
        len(known) >= _MIN_RATINGS
        and np.abs(known).max() <= _MAX_RATING
        and not (known % 0.5).any()
    ):
        return "rating" if name.isdigit() else "quantity"
    is_named = names.mentions(name, names.MONEY) or "amount" in table.given
    return "money" if is_named or _has_cents(known) else "quantity"


def _has_cents(values: Array) -> bool:
    """Whether many have one or two decimals, none has more, and they are not all small."""
    sizes = np.abs(values[np.nan_to_num(values) != 0])
    is_in_cents = np.allclose(sizes, sizes.round(2), rtol=0, atol=1e-6)
    return is_in_cents and len(sizes) > 0 and sizes.max() > 10 and (sizes % 1 != 0).mean() >= 0.25


def _is_positive_when_paid(table: EdgeTable, amount: Column, accounts: Array) -> bool:
    """Whether a statement's running balance falls by each amount, against the usual signs."""
    values, accounts = amount.values[:_SAMPLE], accounts[:_SAMPLE]
    if table.options.negative or table.ends.kind == "payer" or not (values < 0).any():
        return False
    order = accounts.argsort(kind="stable")
    follows = np.diff(accounts[order]) == 0
    for column in table.of_kind("number"):
        if names.mentions(column.name, names.BALANCE) and follows.any():
            falls = np.abs(np.diff(column.values[order]) + values[order[1:]]) < 0.005
            if falls[follows].mean() >= _NEARLY_ALL:
                table.note(f"{column.name} shows that the amounts' signs are inverted", "negative")
                return True
    return False


def _converted(table: EdgeTable, local: Column, currencies: list[Column]) -> Column | None:
    """A column that gives every row's sum in one currency, such as amount_usd."""
    if names.mentions(local.name, names.CURRENCY_CODES):
        return None
    for column in table.of_kind("number"):
        name, currency = column.name, currency_of(table, column, currencies)
        is_one = len(currency.levels) == 1 if currency else names.mentions(name, _IN_ONE_CURRENCY)
        is_sum = names.mentions(name, names.MONEY) or names.is_only(name, _IN_ONE_CURRENCY)
        is_part = _is_never_the_amount(name) or names.mentions(name, {"price", "net", "netto"})
        lacking = np.isnan(column.values) & ~np.isnan(local.values)
        if is_one and is_sum and not is_part and lacking.mean() < 0.01:
            # Some exports sign only the local amount.
            return replace(column, values=np.copysign(column.values, local.values))
    return None


def _leave_out_other_sums(table: EdgeTable) -> None:
    sums = {*names.MONEY, *names.BESIDE_THE_AMOUNT, *names.CURRENCY_CODES}
    others = [
        column
        for column in table.of_kind("number")
        if names.mentions(column.name, sums)
        and column.name not in table.included | table.attributes
    ]
    if others:
        table.claim(others)
        table.audit.ignored.append(
            f"{listed(column.name for column in others)}: sums beside the amount, such as fees "
            "and balances (--include overrides)"
        )
