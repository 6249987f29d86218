"""What an edge table says beyond who is linked: direction, amounts, times and other columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from data_contracts.audit import Audit
from data_contracts.limits import MAX_EDGE_MAGNITUDE
from data_contracts.read_options import ReadOptions
from data_contracts.readers import names
from data_contracts.readers.cells import are_unix_times
from data_contracts.readers.sheets import Sheet
from data_contracts.readers.tables._columns import described, usable_columns
from data_contracts.records import DAY, Column, Records
from data_contracts.wording import listed, quoted

# A column of this name that cannot be read as such is a mistake, and no category or identifier.
_SURELY = {"amount": ("amount",), "time": ("timestamp", "datetime", "date", "time")}
_FITTING_KINDS = {"amount": ("number",), "time": ("date", "clock", "number")}
_MAX_TIME_WORDS = 7  # such as morning and evening, or the days of the week


def edge_records(
    sheet: Sheet, ends: tuple[str, str], options: ReadOptions, audit: Audit
) -> Records:
    given = {
        role: getattr(options, role) and sheet.require(getattr(options, role)) for role in _SURELY
    }
    columns = _typed_columns(sheet, ends, given, options, audit)
    time, used = _time_of(columns, given["time"])
    columns = [column for column in columns if column.name not in used]
    if constant := [column.name for column in columns if _is_constant(column)]:
        audit.ignored.append(f"{listed(constant)}: the same on every edge")
    columns = [column for column in columns if column.name not in constant]
    amount = _amount_of(columns, given["amount"])
    others = [column for column in columns if column is not amount]
    if unused := [column.name for column in others if column.kind in ("date", "clock")]:
        audit.ignored.append(f"{listed(unused)}: one time is used for each edge (--time chooses)")
    others = [column for column in others if column.name not in unused]

    roles = [f"{amount.name} is the amount"] if amount else []
    roles += [f"{' with '.join(used)} is the time"] if time else []
    roles += [f"also {described(others)}"] if others else []
    audit.inferred += [f"on each edge, {', '.join(roles)}"] if roles else []
    return Records(
        amount=amount,
        time=time,
        other_edge_columns=tuple(others),
        amount_flows=not (amount and names.mentions(amount.name, names.NOT_MONEY)),
        directed=not options.undirected,
        edges_are_events=True,
        end_nouns=(names.noun_in(*ends, "source"), names.noun_in(*ends[::-1], "target")),
    )


def _typed_columns(
    sheet: Sheet, ends: tuple[str, str], given: dict[str, str], options: ReadOptions, audit: Audit
) -> list[Column]:
    roles = {
        name: role
        for role, keys in _SURELY.items()
        for name in sheet.columns.keys() - set(ends)
        if not given[role] and names.key_of(name) in keys
    }
    for asked, name in given.items():
        if name in ends:
            raise sheet.error(f"it is an end of each edge, so it cannot be the {asked}", name)
        roles |= {name: asked} if name else {}
    examples = {name: sheet.columns[name].drop_null()[:1] for name in roles}
    times = {name for name in sheet.columns if names.ends_in(name, frozenset(names.TIME))}
    times |= {given["time"]}
    if not sheet.has_header:
        times |= {name for name, cells in sheet.columns.items() if are_unix_times(cells)}
    options = replace(options, include=[*options.include, *roles])
    columns = usable_columns(sheet, ends, times, options, audit, MAX_EDGE_MAGNITUDE)
    for column in columns:
        role = roles.get(column.name)
        if role is None or column.kind in _FITTING_KINDS[role]:
            continue
        if given[role] or role == "amount" or len(column.levels) > _MAX_TIME_WORDS:
            raise sheet.error(
                f"values such as {quoted(examples[column.name][0])} cannot be read as the {role}; "
                "respell them, or leave the column out with --exclude",
                column.name,
            )
    return columns


def _is_constant(column: Column) -> bool:
    return bool((column.values == column.values[0]).all())


def _likeliest(columns: Sequence[Column], words: tuple[str, ...]) -> Column | None:
    """The column that is named by the earliest of these words, and by little else."""
    for word in words:
        if named := [column for column in columns if word in names.words_in(column.name)]:
            return min(named, key=lambda column: len(names.words_in(column.name)))
    return None


def _time_of(columns: list[Column], given: str | None) -> tuple[Column | None, list[str]]:
    """The time, and the columns that make it up."""
    dates = [column for column in columns if column.kind == "date"]
    steps = [
        c for c in columns if c.kind in ("number", "clock") and names.key_of(c.name) in names.TIME
    ]
    time = _likeliest(dates, names.TIME) or next(iter(dates), None) or _likeliest(steps, names.TIME)
    if given:
        time = next((column for column in columns if column.name == given), None)
    if time is None:
        return None, []
    clocks = [column for column in columns if column.kind == "clock"]
    if time.kind == "date" and len(clocks) == 1 and not np.nansum(time.values % DAY):
        moments = time.values + np.nan_to_num(clocks[0].values)
        return replace(time, values=moments), [time.name, clocks[0].name]
    return time, [time.name]


def _amount_of(columns: list[Column], given: str | None) -> Column | None:
    numbers = [column for column in columns if column.kind == "number"]
    if given:
        return next((column for column in numbers if column.name == given), None)
    if len(numbers) == 1 and not names.mentions(numbers[0].name, names.RATING):
        return numbers[0]
    return _likeliest(numbers, names.AMOUNT)
