"""What the first cells of a column suggest, before the column is typed."""

import pyarrow as pa

from data_contracts.graph import Array
from gadmore_core.reading.cells._dates import look_like_moments
from gadmore_core.reading.cells._text import matches
from gadmore_core.reading.sheets import as_text

_SAMPLE = 200


def could_be_ids(cells: pa.ChunkedArray) -> bool:
    """False for fractions, dates and lists."""
    if pa.types.is_nested(cells.type) or pa.types.is_temporal(cells.type):
        return False
    first = _first(cells)
    if matches(first, r"^(\d+|[A-Za-z][0-9A-Za-z]*)$").all():
        return True  # This settles most ids, and the pattern of dates is slow to compile.
    return not _most(matches(first, r"^-?\d+[.,]\d*[1-9]\d?$") | look_like_moments(first))


def are_unix_times(cells: pa.ChunkedArray) -> bool:
    """In seconds or milliseconds, from 1989 to 2033."""
    pattern = r"^([6-9]\d{8}|1\d{9})(\d{3}|\.\d+)?$"
    return not pa.types.is_nested(cells.type) and _most(matches(_first(cells), pattern))


def _first(cells: pa.ChunkedArray) -> pa.Array:
    return as_text(cells[:_SAMPLE].drop_null()).combine_chunks()


def _most(found: Array) -> bool:
    return bool(2 * found.sum() > len(found))
