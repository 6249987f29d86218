"""A table of reviewed nodes or events."""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.read_options import ReadOptions
from data_contracts.spreadsheet_text import unescaped
from data_contracts.wording import listed, quoted
from gadmore_core.reading import names, terms
from gadmore_core.reading.cells import TRUTH, CellReader, folded, without_placeholders
from gadmore_core.reading.parties import id_cells
from gadmore_core.reading.sheets import Sheet, SheetRequest, as_text, open_sheet

_MEANINGS = TRUTH | dict.fromkeys(terms.ANOMALOUS, 1.0) | dict.fromkeys(names.INNOCENT, 0.0)
_MEANINGS |= {"true positive": 1.0, "false positive": 0.0}
_MEANINGS |= {f"not {word}": 0.0 for word in terms.ANOMALOUS}
# The detector's own output. Taking its flags for verdicts would only teach it its own mistakes.
_OWN_COLUMNS = {"score", "rank", "percentile", "flagged", "reason", "group_id", "review_order"}
# A verdict's date has a name of these words alone. Another date, such as `opened`, is the node's.
_WHEN = names.vocabulary("date datum day time timestamp datetime at on")
_OF_A_VERDICT = names.vocabulary("review reviewed verdict label labelled labeled decision decided")


def read_labels(
    table: object,
    *,
    encoding: str = "utf-8",
    date_order: str | None = None,
    of: Literal["node", "event"] = "node",
) -> pd.DataFrame:
    """`node_id`, `label` (1 anomalous, 0 normal) and, if the verdicts have one, `date`.

    Rows with an empty label are left out. So a ranking with a label column added, and filled in
    for a few rows, can be read as it is. `table` is any table that `read_graph` takes.
    With `of="event"`, the labels are of events, and the first column is `event_id`.
    """
    sheet = open_sheet(table, "labels", SheetRequest(min_columns=2, encoding=encoding))
    date_column, key = _date_column(sheet), f"{of}_id"
    id_column, label_column = _columns(sheet, date_column, of)
    is_empty = without_placeholders(as_text(sheet.columns[label_column])).is_null()
    sheet.drop(is_empty.to_numpy(), "without a label")
    if len(sheet) == 0:
        raise sheet.error("no row has a label", label_column)
    cells = as_text(sheet.columns[label_column])
    spellings = pa.chunked_array(cells).combine_chunks().dictionary_encode()  # They are few.
    words = pd.Series(folded(spellings.dictionary)).str.replace(
        r"^([01])([.,]0*)?(e\+0+)?$", r"\1", regex=True
    )
    words = words.str.replace(r"[-_ ]*positive$", " positive", regex=True)
    if names.mentions(label_column, names.CLEARED) and words.isin(TRUTH).any():
        raise sheet.error(
            "its name suggests that 1 means normal; give a column named label, with 1 for "
            "anomalous and 0 for normal",
            label_column,
        )
    labels = words.map(_MEANINGS).to_numpy()[spellings.indices.to_numpy()]
    if np.isnan(labels).any():
        row = np.isnan(labels).argmax()
        problem = f"{quoted(cells[row])} is not a label; use 1 for anomalous and 0 for normal"
        raise sheet.error(problem, label_column, row)
    ids = id_cells(sheet, id_column)
    if ids.null_count:
        raise sheet.error("the id is missing", id_column, pc.index(ids.is_null(), True).as_py())
    if sheet.separator and id_column == key and ids.type == pa.string():
        ids = unescaped(ids)
    found = pd.DataFrame({key: ids.to_pandas(), "label": labels.astype(np.int8)})
    if date_column and of == "node":
        found["date"] = _dates(sheet, date_column, date_order)
    # A later verdict may overturn an earlier one.
    same = found.groupby([name for name in found if name != "label"], dropna=False)
    disputed = same["label"].transform("first") != found["label"]
    if disputed.any():
        row = disputed.argmax()
        problem = f"{quoted(ids[row])} is labelled both anomalous and normal"
        raise sheet.error(problem, label_column, row)
    return found


def _date_column(sheet: Sheet) -> str | None:
    found = [
        name
        for name in sheet.columns
        if names.is_only(name, _WHEN | _OF_A_VERDICT) and names.mentions(name, _WHEN)
    ]
    found = [name for name in found if names.mentions(name, _OF_A_VERDICT)] or found
    found = [name for name in found if names.key_of(name) != "time"] or found
    if len(found) > 1:
        raise sheet.error(
            f"it is not clear which of {listed(found)} is the verdict's date; keep one"
        )
    return next(iter(found), None)


def _dates(sheet: Sheet, name: str, order: str | None) -> pd.DatetimeIndex:
    column = CellReader(sheet, ReadOptions(date_order=order), Audit()).column(name, as_date=True)
    if column and column.kind != "date":
        raise sheet.error("a verdict's date must be a date, such as 2025-11-30", name)
    return pd.to_datetime(column.values if column else np.full(len(sheet), np.nan), unit="s")


def _columns(sheet: Sheet, date_column: str | None, of: str) -> tuple[str, str]:
    columns = [name for name in sheet.columns if not names.is_row_number(name)]
    columns = [name for name in columns if name != date_column]
    columns = columns if len(columns) > 1 else list(sheet.columns)
    if {"score", "rank"} <= set(columns):
        columns = [name for name in columns if name not in _OWN_COLUMNS]
    labels = _best(columns, "label", names.LABEL | names.MAY_LABEL)
    rest = [name for name in columns if name not in labels]
    ids = _best(rest, f"{of}id", names.ID) or _best(rest, of, names.MAY_IDENTIFY)
    if len(columns) == 2:
        ids = ids or rest[:1]
        labels = labels or [name for name in columns if name not in ids]
    if len(ids) != 1 or len(labels) != 1:
        raise sheet.error(
            f"it is not clear which columns are the {of}'s id and its label; name them {of}_id "
            f"and label. The columns are {listed(sheet.columns, 40)}"
        )
    return ids[0], labels[0]


def _best(columns: list[str], key: str, vocabulary: frozenset[str]) -> list[str]:
    exact = [name for name in columns if names.key_of(name) == key]
    return exact or [name for name in columns if names.mentions(name, vocabulary)]
