"""Which column says when an event happened, and in which zone."""

from dataclasses import replace

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidSettingError
from data_contracts.graph import Array
from data_contracts.records import DAY, NOBODY, Column, Zone
from data_contracts.wording import listed
from gadmore_core.reading import names
from gadmore_core.reading.cells import IN_UTC, in_zones, zone_named
from gadmore_core.reading.events._table import EdgeTable

_SAMPLE = 20_000
_MIN_REPEATS = 20  # rows of parties that were seen before
_CLOSE = 7 * DAY  # as a payment's booking and its settlement are
_NAMES_A_ZONE = names.ZONE | names.TIME_UNITS | names.EVENT


def read_time(table: EdgeTable, ends: Array) -> Column | None:
    """Every other column of dates or clock times is left out, unless it describes an entity."""
    _join_date_parts(table)
    time = None if "time" in table.absent else _likeliest(table, ends)
    if time is not None:
        table.claim([time])
        titles, clocks = [table.title(time)], table.of_kind("clock")
        if time.kind == "date" and len(clocks) == 1 and not np.nansum(time.values % DAY):
            table.claim(clocks)
            titles.append(table.title(clocks[0]))
            time = replace(time, values=time.values + np.nan_to_num(clocks[0].values), zones=())
        table.note(f"{' with '.join(titles)} is the time", "time")
        time = _in_its_zone(table, time) if time.kind == "date" else time
    if unused := [c for c in table.of_kind("date", "clock") if c.name not in table.attributes]:
        table.claim(unused)
        titles = list(map(table.title, unused))
        table.audit.ignored.append(
            f"{listed(titles)}: not the time of the event (--time overrides)"
        )
    return time


def _join_date_parts(table: EdgeTable) -> None:
    """Columns of years, months and days become one column of dates."""
    parts = {names.key_of(column.name): column for column in table.of_kind("number")}
    parts = {unit: parts[unit] for unit in ("year", "month", "day") if unit in parts}
    if len(parts) == 3 and "time" not in table.given:
        days = pd.to_datetime({unit: part.values for unit, part in parts.items()}, errors="coerce")
        if days.notna().any():
            name = ", ".join(part.name for part in parts.values())
            table.claim(parts.values())
            seconds = (days - pd.Timestamp(0)).dt.total_seconds().to_numpy()
            table.columns[name] = Column(name, "date", seconds)


def _likeliest(table: EdgeTable, ends: Array) -> Column | None:
    if "time" in table.given:
        return table.columns.get(table.given["time"])
    dates = [c for c in table.of_kind("date") if not names.mentions(c.name, names.PARTY_DATE)]
    if len(dates) > 1 or (dates and not names.is_only(dates[0].name, names.TIME)):
        own = [column for column in dates if not _describes_a_party(column, ends)]
        dates = own or [column for column in dates if names.is_only(column.name, names.TIME)]
    if not dates and table.links and np.bincount(ends[0]).max() == 1:
        # With one row for each entity, the event is its signing up.
        dates = [c for c in table.of_kind("date") if names.mentions(c.name, names.SIGN_UP)]
    if not dates:
        steps = [
            c for c in table.of_kind("number", "clock") if names.key_of(c.name) in names.TIME_UNITS
        ]
        return min(steps, key=_rank, default=None)
    best, *others = sorted(dates, key=_rank)
    for rival in others:
        gaps = np.abs(best.values[:_SAMPLE] - rival.values[:_SAMPLE])
        if _rank(rival) == _rank(best) and 2 * (gaps > _CLOSE).sum() > len(gaps):
            raise table.sheet.error(
                f"{table.title(best)} and {table.title(rival)} could each be the time of the "
                "event; choose with --time"
            )
    return best


def _rank(column: Column) -> tuple[bool, bool, bool, int, int]:
    """Lower is likelier: varied, no later step, with a time of day, and plainly named."""
    first = column.values[:_SAMPLE]
    return (
        bool(np.isnan(first).mean() > 0.5 or (first == first[0]).all()),
        names.mentions(column.name, names.LATER_TIME),
        not np.nansum(first % DAY),
        names.place_in(column.name, names.TIME),
        sum(word not in names.TIME for word in names.words_in(column.name)),
    )


def _describes_a_party(column: Column, ends: Array) -> bool:
    """Whether each sender, or each receiver, always has the same date, as its first day is."""
    for end in ends:
        rows = np.flatnonzero((end != NOBODY) & ~np.isnan(column.values))
        of_party = np.full(end.max() + 1, np.nan)
        of_party[end[rows]] = column.values[rows]
        repeats = len(rows) - np.count_nonzero(~np.isnan(of_party))
        if repeats >= _MIN_REPEATS and (of_party[end[rows]] == column.values[rows]).all():
            return bool(np.ptp(column.values[rows]) > 0)
    return False


def _in_its_zone(table: EdgeTable, time: Column) -> Column:
    """The zone comes from the cells, a column of zones, the column's name or the user."""
    has_clock = bool(np.nansum(time.values[:_SAMPLE] % DAY))
    for column in table.candidates("zone"):
        if names.mentions(column.name, names.ZONE) and names.is_only(column.name, _NAMES_A_ZONE):
            zones = [zone_named(level) for level in column.levels]
            if zones and all(zones) and has_clock and not time.zones:
                table.claim([column])
                time = in_zones(time, zones, column.codes())
    if not time.zones and names.ends_in(time.name, {"utc", "gmt"}):
        time = replace(time, zones=IN_UTC)
    if asked := table.options.time_zone:
        zone = zone_named(asked)
        if zone is None:
            raise InvalidSettingError(
                f"there is no time zone {asked!r}; give one like Europe/Berlin, UTC or +09:00"
            )
        time = time if time.zones else in_zones(time, [zone], np.zeros(len(time.values), int))
        time = replace(time, zones=(Zone(-np.inf, zone),))
    if time.zones:
        shown = dict.fromkeys(str(zone) for _, zone in time.zones)
        table.note(f"times are shown in {listed(shown)}", "time_zone")
    return time
