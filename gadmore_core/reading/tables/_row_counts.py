"""The audit's account of a table's rows and parts."""

from data_contracts.audit import Audit, RowCount
from data_contracts.wording import counted, listed
from gadmore_core.reading.sheets import Sheet


def note_rows(sheet: Sheet, audit: Audit) -> None:
    """Say where each of a table's rows went, once no more will be dropped."""
    total, width = sheet.size_in_file
    audit.rows.append(RowCount(sheet.title, total, len(sheet), sheet.left_out))
    note = f"{sheet.title}: {counted(total, 'row')} of {counted(width, 'column')}"
    note += "" if sheet.parts is None else f" in {counted(len(sheet.parts.dictionary), 'part')}"
    note += "" if sheet.has_header else ", with no header"
    if sheet.left_out:
        others = ", ".join(f"{count:,} {why}" for why, count in sheet.left_out.items())
        note += f"; {len(sheet):,} used, {others}"
    audit.read.append(note)
    gaps = [
        f"column {name} is missing from {listed(parts, 3)}, and empty there"
        for name, parts in sheet.lacking.items()
    ]
    audit.ignored += [f"in {sheet.title}, {note}" for note in (*gaps, *sheet.notes)]
    if sheet.lines_above:
        audit.ignored.append(
            f"in {sheet.title}, {counted(sheet.lines_above, 'line')} above the table"
        )
