"""Markdown for the pages of MLflow and Prefect."""

import re

import pandas as pd

from data_contracts.wording import printable


def markdown_table(cells: pd.DataFrame, *, text_columns: int = 0) -> str:
    """The index and the last `text_columns` are aligned left, and the figures between, right."""
    header = [str(cells.index.name), *map(str, cells.columns)]
    rules = ["---"] + ["---:"] * (cells.shape[1] - text_columns) + ["---"] * text_columns
    rows = [header, rules, *cells.itertuples()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def as_text(text: object) -> str:
    """A user's text, such as a file's name, which must not become a link, an image or a cell."""
    line = " ".join(printable(str(text)).split())
    # As entities, since the pages differ in what a backslash escapes.
    return re.sub(
        r"[\\`*_\[\]<>()#|!~&@]|:(?=\S)|(?<=www)\.", lambda mark: f"&#{ord(mark[0])};", line
    )
