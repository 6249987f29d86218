"""Text in a CSV file that a spreadsheet will not run as a formula, and the way back.

A cell that starts with =, +, -, @ or a control character, after any apostrophes, gains one more
apostrophe. A plain number is left alone. So removing one from such cells restores them exactly.
"""

import pyarrow as pa
import pyarrow.compute as pc

_FORMULA = r"'*\s*[=+@\t\r\n＝＋－＠-]"  # noqa: RUF001
_NEGATIVE_NUMBER = r"^-\d+(\.\d+)?$"


def escaped(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Put an apostrophe before each cell that a spreadsheet would take for a formula."""
    guarded = pc.replace_substring_regex(cells, f"^({_FORMULA})", r"'\1", max_replacements=1)
    return pc.if_else(pc.match_substring_regex(cells, _NEGATIVE_NUMBER), cells, guarded)


def unescaped(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Undo `escaped`."""
    return pc.replace_substring_regex(cells, f"^'({_FORMULA})", r"\1", max_replacements=1)
