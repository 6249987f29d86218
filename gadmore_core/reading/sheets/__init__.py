"""Rows and named columns out of any file, database or frame, before their meaning is known."""

from gadmore_core.reading.sheets._layout import SheetRequest
from gadmore_core.reading.sheets._open import (
    TABLE_EXTENSIONS,
    check_tables_fit,
    is_table_in_memory,
    open_sheet,
)
from gadmore_core.reading.sheets._parts import joined_parts
from gadmore_core.reading.sheets._sheet import Sheet, as_text, sheet_of_frame

__all__ = [
    "TABLE_EXTENSIONS",
    "Sheet",
    "SheetRequest",
    "as_text",
    "check_tables_fit",
    "is_table_in_memory",
    "joined_parts",
    "open_sheet",
    "sheet_of_frame",
]
