"""Excel and OpenDocument workbooks. Formulas give their saved values, and macros never run."""

import io
from datetime import timedelta

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from data_contracts.errors import InvalidDataError
from data_contracts.limits import MAX_XML_BYTES, check_limit, unpacked_size
from data_contracts.wording import listed
from gadmore_core.reading.sheets._layout import (
    SAMPLE_ROWS,
    SheetRequest,
    column_names,
    find_layout,
    finished,
)
from gadmore_core.reading.sheets._sheet import Sheet
from gadmore_core.reading.sheets._streams import File

_MIN_TABLE_ROWS = 3
_WITH_MERGED_CELLS = (".xlsx", ".xlsm", ".xls")


def read_workbook(file: File, request: SheetRequest) -> Sheet:
    """Read the sheet that `request` names, or else the one that holds the table."""
    content = io.BytesIO(file.content) if isinstance(file.content, bytes) else file.content
    check_limit(unpacked_size(content), MAX_XML_BYTES, "bytes when unpacked")
    with file.open() as stream, CalamineWorkbook.from_filelike(stream) as workbook:
        chosen = _chosen_sheet(workbook, request, file.extension in _WITH_MERGED_CELLS)
        others = [name for name in workbook.sheet_names if name != chosen.name]
        cells = chosen.to_python(skip_empty_area=False)
    # A cell that is merged down several rows, as in a pivot table, belongs to each of them.
    for (top, left), (bottom, right) in chosen.merged_cell_ranges or []:
        for row in cells[top + 1 : bottom + 1] if left == right < len(cells[0]) else []:
            row[left] = cells[top][left]

    sample = [[_text(cell) for cell in row] for row in cells[:SAMPLE_ROWS]]
    layout = find_layout(sample, request, usually_named=True)
    rows, width = cells[layout.first_data_row :], len(cells[0])
    sheet = Sheet.of(
        f"{file.name} (sheet {chosen.name})" if others else file.name,
        column_names(layout, width),
        (pa.array([_text(row[index]) for row in rows], pa.string()) for index in range(width)),
        np.arange(layout.first_data_row, len(cells)) + 1,
        has_header=layout.names is not None,
    )
    return finished(sheet, layout)


def _chosen_sheet(workbook: CalamineWorkbook, request: SheetRequest, merged: bool) -> CalamineSheet:
    """The sheet that was asked for, or the only one that holds a table."""
    if request.sheet is not None:
        for name in workbook.sheet_names:
            if name.casefold() == request.sheet.casefold():
                return workbook.get_sheet_by_name(name, load_merged_cells=merged)
        raise InvalidDataError(
            f"there is no sheet {request.sheet!r}; it has {listed(workbook.sheet_names)}"
        )
    sheets = [
        workbook.get_sheet_by_name(sheet.name, load_merged_cells=merged)
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height >= _MIN_TABLE_ROWS]
    if len(tables) > 1:
        raise InvalidDataError(
            f"the sheets {listed(sheet.name for sheet in tables)} all hold tables; name the "
            "edges' with --sheet and the nodes' with --nodes-sheet"
        )
    return max(tables or sheets, key=lambda sheet: sheet.height)


def _text(cell: object) -> str:
    """Cells are typed by column later, since a workbook often mixes numbers and text in one."""
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 2**53:
            return str(int(cell))
        # With an exponent, 1.234 cannot be mistaken for a thousand and more.
        return f"{cell!r}e0" if repr(cell)[-4:-3] == "." and "e" not in repr(cell) else repr(cell)
    return str(cell).strip()
