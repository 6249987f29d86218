"""Dates and clock times in their usual spellings, as seconds since 1970 in UTC."""

import re
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from data_contracts.graph import Array
from data_contracts.read_options import DATE_ORDERS
from data_contracts.records import DAY, Column, Zone
from gadmore_core.reading.cells._text import distinct, floats, matches, spread
from gadmore_core.reading.cells._zones import IN_UTC, zone_named, zones_over_time

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY_OF_MONTH = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_DATE = (
    r"\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}日?|\d{1,2}(?:[-/]\d{1,2}[-/]|\. ?\d{1,2}\. ?)(?:\d{4}|\d\d)"
    rf"|(?:{_DAY_OF_MONTH}[-/ ]?{_MONTH}|{_MONTH}[-/ ]{_DAY_OF_MONTH}),?[-/ ]?(?:\d{{4}}|\d\d)"
    rf"|\d{{4}}[-/ ]{_MONTH}[-/ ]\d{{1,2}}"
)
_CLOCK = (
    r"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+)?))? ?"
    r"(?:(?P<half>[ap])\.?m\.?)? ?"
    r"(?P<zone>(?:z|utc|gmt|[a-z]{1,3}[sde]t|msk)? ?(?:[-+]\d\d?:?(?:\d\d)?)?)"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_MOMENT = rf"(?i)^{_WEEKDAY}(?P<date>{_DATE})?(?:(?:t|:|,? +(?:at )?)?{_CLOCK})?$"

_RESPELLINGS = {
    rf"(?i)^{_WEEKDAY}({_MONTH}) +(\d+) (\d+:.*) (\d{{4}})$": r"\2 \1 \4 \3",  # C's ctime
    r"^(\d\d?/\d\d?/\d{4})-(\d\d?:)": r"\1 \2",  # Snort and other intrusion logs
    r"( \d\d)\.(\d\d)\.(\d\d)($|[. ])": r"\1:\2:\3\4",  # Oracle
    r"^(\d{4})(\d\d)(\d\d)[T _](\d\d):?(\d\d):?(\d\d)": r"\1-\2-\3 \4:\5:\6",
}

_SERIAL_OF_1970 = 25569
_PLAUSIBLE_SERIALS = (3000, 73000)  # 1908 to 2099
_PLAUSIBLE_SECONDS = (3e8, 4e9)  # 1979 to 2096


class Moments(NamedTuple):
    """The text of some cells, split into a date, the seconds since its midnight, and a zone."""

    dates: list[str]
    date_positions: Array
    seconds: Array  # NaN for a cell that is neither a date nor a time
    zones: list[tzinfo | None]
    zone_positions: Array

    def readings(self) -> dict[str, Array]:
        """The cells' values under each order of day, month and year. NaN where it cannot hold."""
        if not self.dates:
            return {"ymd": self.seconds}
        midnights = {
            order: np.array([_midnight(date, order) for date in self.dates])
            for order in DATE_ORDERS
        }
        return {
            order: spread(values, self.date_positions) + self.seconds
            for order, values in midnights.items()
        }


def look_like_moments(cells: pa.Array) -> Array:
    """For each cell, whether it is written like a date or a clock time."""
    return matches(_respelled(cells), _MOMENT)


def _respelled(cells: pa.Array) -> pa.Array:
    cells = pc.utf8_normalize(cells, "NFKC")
    for pattern, replacement in _RESPELLINGS.items():
        if matches(cells[:100], pattern).any():
            cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def iso_dates(name: str, cells: pa.ChunkedArray) -> Column | None:
    """The quick way, for ISO 8601 text."""
    for zone in (None, "UTC"):
        try:
            cells[:100].cast(pa.timestamp("us", zone))
            seconds = _seconds(cells.cast(pa.timestamp("us", zone)))
        except pa.ArrowInvalid:
            continue
        return Column(name, "date", seconds, zones=_iso_zones(cells, seconds) if zone else ())
    return None


def _iso_zones(cells: pa.ChunkedArray, seconds: Array) -> tuple[Zone, ...]:
    suffix = r"(?P<zone>Z|[-+]\d\d:?(?:\d\d)?)$"
    first = re.search(suffix, cells[0].as_py() or "")
    if first and pc.all(pc.ends_with(cells, first[0])).as_py():
        return (Zone(-np.inf, zone_named(first[0]) or UTC),)
    endings = pc.extract_regex(pc.utf8_slice_codeunits(cells, -6), suffix)
    spellings, positions = distinct(pc.struct_field(endings, "zone"))
    return zones_over_time(seconds, list(map(zone_named, spellings.to_pylist())), positions)


def typed_dates(name: str, cells: pa.ChunkedArray) -> Column:
    """Of cells that their file or DataFrame typed as dates or timestamps."""
    zone = getattr(cells.type, "tz", None)
    seconds = _seconds(cells.cast(pa.timestamp("us", zone), safe=False))
    shown = zone and zone_named(zone)
    zones = (Zone(-np.inf, shown),) if shown else IN_UTC if zone else ()
    return Column(name, "date", seconds, zones=zones)


def _seconds(microseconds: pa.ChunkedArray) -> Array:
    return floats(microseconds.cast(pa.int64())) / 1e6


def moments_in(cells: pa.Array) -> Moments:
    """Split each cell into the parts of a date and a time."""
    parts = pc.extract_regex(_respelled(cells), _MOMENT)

    def part(name: str) -> pa.Array:
        text = pc.struct_field(parts, name)
        return pc.if_else(pc.equal(text, ""), None, text)

    def number(name: str) -> Array:
        return np.nan_to_num(floats(pc.replace_substring(part(name), ",", ".")))

    hour = number("hour")
    hour = np.where(matches(part("half"), "."), hour % 12, hour)
    hour += 12 * matches(part("half"), "(?i)p")
    seconds = 60 * (60 * hour + number("minute")) + number("second")
    seconds[parts.is_null().to_numpy(zero_copy_only=False)] = np.nan
    dates, positions = distinct(pa.chunked_array([part("date")]))
    zone_names, zone_positions = distinct(pa.chunked_array([part("zone")]))
    zones = [zone_named(name.strip()) for name in zone_names.to_pylist()]
    return Moments(dates.to_pylist(), positions, seconds, zones, zone_positions)


def seconds_of_numbers(values: Array) -> Array | None:
    """Unix times in any unit, spreadsheet serial numbers, and dates written as 20240131."""
    if np.isnan(values).all():
        return None
    low, high = np.nanmin(values), np.nanmax(values)
    if low >= 19000101e6 and high < 21000000e6:  # with a time, as in 20240131235959
        days, clock = np.divmod(values, 1e6)
        midnights = seconds_of_numbers(days)
        seconds = clock // 1e4 * 3600 + clock // 100 % 100 * 60 + clock % 100
        return None if midnights is None else midnights + seconds
    if low >= 19000101 and high <= 20991231:
        days, positions = np.unique(values, return_inverse=True)
        spelled = [re.sub(r"(\d{4})(\d\d)", r"\1-\2-", f"{day:.0f}", count=1) for day in days]
        seconds = np.array([_midnight(date, "ymd") if "-" in date else np.nan for date in spelled])
        return None if np.isnan(seconds[~np.isnan(days)]).any() else seconds[positions]
    if _PLAUSIBLE_SERIALS[0] < low and high < _PLAUSIBLE_SERIALS[1]:
        return np.round((values - _SERIAL_OF_1970) * DAY)
    for per_second in (1, 1e3, 1e6, 1e9):
        if _PLAUSIBLE_SECONDS[0] < low / per_second and high / per_second < _PLAUSIBLE_SECONDS[1]:
            return values / per_second
    if low > _PLAUSIBLE_SECONDS[0]:  # Two systems may have written seconds and milliseconds.
        seconds = np.where(values > 1e3 * _PLAUSIBLE_SECONDS[0], values / 1e3, values)
        return seconds if np.nanmax(seconds) < _PLAUSIBLE_SECONDS[1] else None
    return None


def _midnight(date: str, order: str) -> float:
    numbers = re.findall(r"\d+", date)
    try:
        if len(numbers) < 3:  # the month is a word
            return parser.parse(date).replace(tzinfo=UTC).timestamp()
        if len(numbers[0]) == 4:
            order = "ymd"
        elif order == "ymd" and len(numbers[2]) == 4:
            return np.nan
        year, month, day = (numbers[order.index(letter)] for letter in "ymd")
        full_year = int(year) if len(year) == 4 else datetime.strptime(year.zfill(2), "%y").year
        return datetime(full_year, int(month), int(day), tzinfo=UTC).timestamp()
    except (ValueError, OverflowError):
        return np.nan
