"""Numbers, dates, truth values and categories out of cells, however they were spelled."""

from data_contracts.readers.cells._categories import TRUTH, folded
from data_contracts.readers.cells._samples import are_unix_times, could_be_ids
from data_contracts.readers.cells._text import without_placeholders
from data_contracts.readers.cells._typing import CellReader

__all__ = [
    "TRUTH",
    "CellReader",
    "are_unix_times",
    "could_be_ids",
    "folded",
    "without_placeholders",
]
