"""Text files, whose first line says whether they are delimited, JSON lines or no table."""

import re

import pyarrow as pa

from data_contracts.errors import InvalidDataError
from gadmore_core.reading.sheets._delimited import read_delimited
from gadmore_core.reading.sheets._json_lines import read_json_lines
from gadmore_core.reading.sheets._layout import SheetRequest, is_comment
from gadmore_core.reading.sheets._sheet import Sheet
from gadmore_core.reading.sheets._streams import File, first_lines

# Text that a reader of tables would take apart into nonsense, by how it starts.
_NO_TABLES = {
    r"\[\s*[\[{]": "it is a JSON array; save it as JSON lines, with one object on each line",
    r"\{\s*\n\s*\"": "it is indented JSON; save it as JSON lines, with one object on each line",
    r"(?i)%%MatrixMarket": "it is a Matrix Market file; give it a name that ends in .mtx",
    r"(?i)<(\?xml|!doctype|html)": "it is XML or HTML, and no table; export its rows as CSV",
    r"(?i)(\*(vertices|network) |graph\s*\[|(strict )?(di)?graph\b[^\n]*\{)": (
        "it is a Pajek, GML or DOT file; save the graph as GraphML or as a list of edges"
    ),
}


def read_text(file: File, request: SheetRequest) -> Sheet:
    """The first line decides how, since a name such as conn.log or part.gz does not tell."""
    try:
        lines = first_lines(file, request.encoding)
        start = "".join(lines[:10]).lstrip()
        first_row = next((line for line in lines if line.strip() and not is_comment(line)), "")
        if re.match(r'\s*\{\s*"', first_row):
            return read_json_lines(file, request.encoding)
        for pattern, problem in _NO_TABLES.items():
            if re.match(pattern, start):
                raise InvalidDataError(problem)
        return read_delimited(file, lines, request)
    except (UnicodeError, pa.ArrowInvalid) as error:
        if isinstance(error, UnicodeError) or "UTF8" in str(error):
            raise InvalidDataError(
                f"it is not {request.encoding} text; save it as UTF-8, or name its encoding, as "
                "in --encoding cp1252 or --encoding utf-16"
            ) from error
        raise
