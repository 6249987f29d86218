"""One type for a column whose cells, or whose parts, have several. Text loses nothing."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa

from data_contracts.errors import InvalidDataError
from data_contracts.wording import listed
from gadmore_core.reading.sheets._sheet import as_text


def array_of(cells: Sequence[Any]) -> pa.Array:
    """Python's values in their own type, or as text if they have several."""
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError):
        return pa.array([None if cell is None else str(cell) for cell in cells], pa.string())


def in_one_type(pieces: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    """The pieces of a column, one after another. An empty piece has no say in the type."""
    filled = [piece.null_count < len(piece) for piece in pieces]
    kinds = dict.fromkeys(piece.type for piece, own in zip(pieces, filled, strict=True) if own)

    def joined(kind: pa.DataType) -> pa.ChunkedArray:
        chunks = []
        for piece, is_filled in zip(pieces, filled, strict=True):
            if not is_filled:
                chunks.append(pa.nulls(len(piece), kind))
            else:
                chunks += (as_text(piece) if kind == pa.string() else piece.cast(kind)).chunks
        return pa.chunked_array([chunk for chunk in chunks if len(chunk)], kind)

    # This widens numbers and times, and fails where that would change a value.
    with suppress(pa.ArrowException):
        schemas = [pa.schema([("cells", kind)]) for kind in kinds or [pa.string()]]
        return joined(pa.unify_schemas(schemas, promote_options="permissive")[0].type)
    if any(pa.types.is_nested(kind) or pa.types.is_duration(kind) for kind in kinds):
        raise InvalidDataError(f"its types {listed(kinds)} cannot be joined; give it one type")
    return joined(pa.string())
