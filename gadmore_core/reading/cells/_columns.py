"""Which columns are evidence, and why the others are left out."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from data_contracts.records import Column
from data_contracts.wording import listed
from gadmore_core.reading import names, terms
from gadmore_core.reading.cells._categories import are_too_varied
from gadmore_core.reading.cells._typing import CellReader

_LABEL = "labels, which a score never reads (--include overrides)"
IDENTIFIER = "identifiers or free text (--include overrides)"
_MAX_CLASSES = 100
_KIND_NAMES = {
    "number": "numbers",
    "boolean": "yes or no",
    "date": "dates",
    "clock": "times of day",
    "category": "categories",
}


def usable_columns(
    reader: CellReader,
    ids: Collection[str],
    times: Collection[str],
    wanted: Collection[str],
    largest: float,
) -> list[Column]:
    """The columns besides `ids`, typed, in an order that does not depend on the file's.

    Plain numbers in the columns `times` may be dates. The columns `wanted` are used whatever
    they look like. To free memory, only `ids` and the identifiers remain in the sheet.
    """
    sheet, options = reader.sheet, reader.options
    wanted = {*wanted, *filter(None, map(sheet.find, options.include))}
    excluded = {sheet.find(name) for name in options.exclude}
    left_out: dict[str, list[str]] = defaultdict(list)
    to_type: list[str] = []
    for name in sorted(sheet.columns.keys() - set(ids), key=lambda n: (names.natural_order(n), n)):
        reason = "excluded" if name in excluded else name not in wanted and _reason_in_name(name)
        (left_out[reason] if reason else to_type).append(name)
    columns = []
    for name in reader.reading_ahead(to_type):
        if (column := reader.column(name, as_date=name in times)) is None:
            left_out["no usable values"].append(name)
        elif name not in wanted and (reason := _reason_in_values(column)):
            left_out[reason].append(name)
        else:
            is_code = column.kind == "number" and _is_code(name, name in wanted)
            columns.append(reader.category(name) if is_code or column.kind == "text" else column)
            _check_magnitude(columns[-1], reader, largest)
            del sheet.columns[name]
    for reason, found in left_out.items():
        reader.audit.ignored.append(f"{listed(map(reader.title, found))}: {reason}")
        for name in found if reason != IDENTIFIER else []:
            del sheet.columns[name]
    return columns


def described(columns: Sequence[Column]) -> str:
    """The names of `columns`, grouped by their type, for the audit."""
    groups = {
        kind: [column.name for column in columns if column.kind == kind] for kind in _KIND_NAMES
    }
    return "; ".join(
        f"{listed(found)} ({_KIND_NAMES[kind]})" for kind, found in groups.items() if found
    )


def identifies(column: Column) -> bool:
    """Whether the cells of a typed column name their rows, and do not describe them."""
    if column.kind == "category" and not names.ends_in(column.name, names.CODE):
        return are_too_varied(len(column.levels), int((~np.isnan(column.values)).sum()))
    return column.kind == "number" and _numbers_identify(column)


def _reason_in_name(name: str) -> str | None:
    if names.mentions(name, names.LABEL):
        return _LABEL
    if names.ends_in(name, names.ID) or names.is_row_number(name):
        return IDENTIFIER
    return None


def _reason_in_values(column: Column) -> str | None:
    levels = {names.key_of(level) for level in column.levels[:10]}
    if len(column.levels) <= 10 and levels & terms.ANOMALOUS:
        return _LABEL
    if names.mentions(column.name, names.MAY_LABEL):
        classes = np.unique(column.values[~np.isnan(column.values)])
        is_outcome = names.key_of(column.name) in names.OUTCOME
        most = _MAX_CLASSES if is_outcome else 2
        if len(classes) <= most and (classes == classes.round()).all():
            return _LABEL
    if column.kind == "text" or (column.kind == "number" and _numbers_identify(column)):
        return IDENTIFIER
    return None


def _numbers_identify(column: Column) -> bool:
    first = column.values[:1000]
    if (first != first.round())[~np.isnan(first)].any():
        return False
    values = column.values[~np.isnan(column.values)]
    low, high = values.min(), values.max()
    is_named = (
        names.mentions(column.name, names.ID)
        or names.ends_in(column.name, frozenset({"number", "no", "nr", "ref"}))
        or (names.ends_in(column.name, names.MAY_IDENTIFY) and names.is_known(column.name))
    )
    is_long_code = low >= 1e9 and len(f"{low:.0f}") == len(f"{high:.0f}")
    is_counter = high - low + 1 == len(values) >= 20
    if names.mentions(column.name, {*names.MONEY, *names.QUANTITY, *names.TIME_UNITS}):
        return False
    if not (is_named or is_long_code or is_counter):
        return False
    return len(np.unique(values)) >= max(3, len(values) * (0.5 if is_named else 0.99))


def _is_code(name: str, is_wanted: bool) -> bool:
    """Numbers that name a thing, as postcodes do, have no order."""
    return names.ends_in(name, names.CODE | names.ID if is_wanted else names.CODE)


def _check_magnitude(column: Column, reader: CellReader, largest: float) -> None:
    too_large = np.abs(column.values) > largest
    if too_large.any():
        limit = f"within the limit of {largest:g} in size"
        raise reader.misfit(column.name, too_large.argmax(), limit)
