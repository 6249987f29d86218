"""What an edge table says beyond who is linked: direction, amounts, times and other columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.read_options import ReadOptions
from data_contracts.readers import names
from data_contracts.readers.sheets import Sheet
from data_contracts.readers.tables._columns import described, usable_columns
from data_contracts.records import Column, Records
from data_contracts.wording import counted, listed, quoted

# A column of this name that cannot be read as such is a mistake, and not a category.
_SURELY = {"amount": ("amount",), "time": ("timestamp", "datetime", "date")}


def edge_records(
    sheet: Sheet, ends: tuple[str, str], options: ReadOptions, audit: Audit
) -> Records:
    given = {
        role: getattr(options, role) and sheet.require(getattr(options, role)) for role in _SURELY
    }
    sure = {
        role: given[role] or next((n for n in sheet.columns if names.key_of(n) in keys), None)
        for role, keys in _SURELY.items()
    }
    examples = {name: sheet.columns[name].drop_null()[:1] for name in filter(None, sure.values())}
    times = {name for name in sheet.columns if names.ends_in(name, frozenset(names.TIME))}
    if not sheet.has_header:  # as in: source, target, weight, time
        times |= set(list(sheet.columns)[3:4])
    include = [*options.include, *(name for name in sure.values() if name and name not in ends)]
    times |= {sure["time"] or ""}
    columns = usable_columns(sheet, ends, times, replace(options, include=include), audit)

    for column in columns:
        for role, what in (("amount", "numbers"), ("time", "dates")):
            if column.name == sure[role] and column.kind == "category":
                raise sheet.error(
                    f"values such as {quoted(examples[column.name][0])} cannot be read as {what}; "
                    "respell them, or leave the column out with --exclude",
                    column.name,
                )
    constant = [column.name for column in columns if _is_constant(column)]
    if constant:
        audit.ignored.append(f"{listed(constant)}: the same on every edge")
    columns = [column for column in columns if column.name not in constant]

    time, used = _time_of(columns, given["time"])
    columns = [column for column in columns if column.name not in used]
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
        directed=not options.undirected,
        edges_are_events=True,
        end_nouns=(names.noun_in(*ends, "source"), names.noun_in(*ends[::-1], "target")),
    )


def settle_direction(edge_index: Array, records: Records, audit: Audit) -> tuple[Array, Records]:
    """An undirected graph is saved with each edge both ways, or once from its lower end."""
    source, target = edge_index
    if records.time is not None or len(source) == 0:
        return edge_index, records
    if _is_mirrored(source, target, records.amount):
        rows = np.flatnonzero(source <= target)
        if len(rows) < len(source):
            audit.merged.append(f"the two directions of {counted(len(source) - len(rows), 'edge')}")
        return edge_index[:, rows], replace(
            records,
            directed=False,
            amount=records.amount and records.amount.take(rows),
            other_edge_columns=tuple(column.take(rows) for column in records.other_edge_columns),
        )
    in_order = (source <= target).all() or (source >= target).all()
    two_sided = source.max() < target.min() or target.max() < source.min()
    if records.directed and in_order and not two_sided:
        audit.inferred.append("the edges are undirected, since their ends are always in order")
        return edge_index, replace(records, directed=False)
    return edge_index, records


def _is_mirrored(source: Array, target: Array, amount: Column | None) -> bool:
    if source.sum() != target.sum():
        return False
    if not np.array_equal(np.sort((source << 32) + target), np.sort((target << 32) + source)):
        return False
    weights = None if amount is None else np.nan_to_num(amount.values)
    return bool(np.allclose(np.bincount(source, weights), np.bincount(target, weights)))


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
    if time.kind == "date" and len(clocks) == 1 and not np.nansum(time.values % 86400):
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
