"""The column, if any, in which one party says what it thinks of the other."""

from collections.abc import Sequence

import numpy as np

from data_contracts.records import Column
from gadmore_core.reading import names
from gadmore_core.reading.events._table import EdgeTable

_MAX_STEPS = 21  # of a scale, as from -10 to 10


def rating_among(table: EdgeTable, columns: Sequence[Column]) -> Column | None:
    """A signed value that was no amount, or else a number whose name says that it is a rating."""
    numbers = [column for column in columns if column.kind == "number" and not table.links]
    signed = (column for column in numbers if column.name == table.signed_value)
    return next(signed, None) or next(filter(_is_rating, numbers), None)


def _is_rating(column: Column) -> bool:
    """A rate or a score may be anything, so it must also have only the few steps of a scale."""
    if names.mentions(column.name, names.NO_OPINION):
        return False
    return names.mentions(column.name, names.RATING - {"rate", "score"}) or (
        names.mentions(column.name, {"score"}) and len(np.unique(column.values)) <= _MAX_STEPS
    )
