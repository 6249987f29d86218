"""Numbers, dates, truth values and categories out of cells, however they were spelled."""

from gadmore_core.reading.cells._categories import TRUTH, folded, recounted
from gadmore_core.reading.cells._columns import IDENTIFIER, described, identifies, usable_columns
from gadmore_core.reading.cells._samples import are_unix_times, could_be_ids
from gadmore_core.reading.cells._text import matches, without_placeholders
from gadmore_core.reading.cells._typing import CellReader
from gadmore_core.reading.cells._zones import IN_UTC, in_zones, zone_named

__all__ = [
    "IDENTIFIER",
    "IN_UTC",
    "TRUTH",
    "CellReader",
    "are_unix_times",
    "could_be_ids",
    "described",
    "folded",
    "identifies",
    "in_zones",
    "matches",
    "recounted",
    "usable_columns",
    "without_placeholders",
    "zone_named",
]
