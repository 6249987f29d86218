"""Numbers, dates, truth values and categories out of cells, however they were spelled."""

from data_contracts.readers.cells._categories import TRUTH, folded
from data_contracts.readers.cells._columns import described, usable_columns
from data_contracts.readers.cells._samples import are_unix_times, could_be_ids
from data_contracts.readers.cells._text import matches, without_placeholders
from data_contracts.readers.cells._typing import CellReader
from data_contracts.readers.cells._zones import IN_UTC, in_zones, zone_named

__all__ = [
    "IN_UTC",
    "TRUTH",
    "CellReader",
    "are_unix_times",
    "could_be_ids",
    "described",
    "folded",
    "in_zones",
    "matches",
    "usable_columns",
    "without_placeholders",
    "zone_named",
]
