"""Time zones. Times are held in UTC, and shown again in the zone that the export wrote them in."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.graph import Array
from data_contracts.records import Column, Zone
from gadmore_core.reading.cells._text import floats

IN_UTC = (Zone(-np.inf, UTC),)

_OFFSET = re.compile(r"(?i)(?:z|utc|gmt)? ?(?:([-+])([01]?\d):?([0-5]\d)?)?")
_HOURS = {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "BST": 1, "MSK": 3, "JST": 9, "AEST": 10}
_HOURS |= {"AEDT": 11, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_HOURS |= {"PST": -8, "PDT": -7}
_MAX_CHANGES = 200  # summer time gives two a year; with more, each row has a zone of its own


def zone_named(name: str) -> tzinfo | None:
    """The zone for `+09:00`, `UTC`, `EDT` or `Europe/Berlin`, or None for anything else."""
    if name and (offset := _OFFSET.fullmatch(name)):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(hours), minutes=int(minutes)) * int(f"{sign}1"))
    if re.fullmatch(r"(?i)[a-z]{2,4}t|msk", name):
        # An abbreviation that we do not know shifts nothing, so its times are shown as written.
        return timezone(timedelta(hours=_HOURS.get(name.upper(), 0)), name.upper())
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def in_zones(dates: Column, zones: Sequence[tzinfo | None], positions: Array) -> Column:
    """Dates that were read off a wall clock, each in the zone at its position, or -1 for none."""
    seconds = dates.values.copy()
    for position, zone in enumerate(zones):
        if zone is not None:
            cells = positions == position
            seconds[cells] = _in_utc(seconds[cells], zone)
    return replace(dates, values=seconds, zones=zones_over_time(seconds, zones, positions))


def zones_over_time(
    seconds: Array, zones: Sequence[tzinfo | None], positions: Array
) -> tuple[Zone, ...]:
    """When each zone applies. If they do not take turns, the commonest is used throughout."""
    is_named = np.array([zone is not None for zone in (*zones, None)])[positions]
    seconds, positions = seconds[is_named], positions[is_named]
    if len(positions) == 0:
        return ()
    order = seconds.argsort() if len(zones) > 1 else np.zeros(1, dtype=int)
    changes = order[np.diff(positions[order], prepend=-1) != 0]
    if len(changes) > _MAX_CHANGES:
        changes = (positions == np.bincount(positions).argmax()).argmax(keepdims=True)
    return tuple(Zone(seconds[cell], zones[positions[cell]] or UTC) for cell in changes)


def _in_utc(seconds: Array, zone: tzinfo) -> Array:
    if (offset := zone.utcoffset(None)) is not None:
        return seconds - offset.total_seconds()
    whole = pa.array(np.floor(seconds), from_pandas=True).cast(pa.int64()).cast(pa.timestamp("s"))
    placed = pc.assume_timezone(whole, str(zone), ambiguous="earliest", nonexistent="latest")
    return floats(placed.cast(pa.int64())) + seconds % 1
