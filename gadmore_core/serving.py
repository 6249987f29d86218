"""The graph in a request to a served model. Stored models call this, so its names must stay."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph
from data_contracts.readers import read_graph

INPUTS = ("x", "edge_index", "edges", "nodes")


def graph_of_request(request: pd.DataFrame) -> Graph:
    """MLflow makes one row of a request, with an array or a table in each cell."""
    if len(request) != 1:
        raise InvalidDataError(
            'a request holds one graph, and no flat table: {"inputs": {"edges": [RECORD, ...]}}'
        )
    given = {str(name): cell for name, cell in request.iloc[0].items() if cell is not None}
    if given.keys() == {"x", "edge_index"}:
        return Graph(**given)
    if "edges" in given and not given.keys() & {"x", "edge_index"}:
        tables = (_table(name, given[name]) for name in ("edges", "nodes") if name in given)
        return read_graph(*tables, **given.get("options", {}))
    raise InvalidDataError(
        "give the arrays x and edge_index, or the table edges with nodes and options if need be; "
        f"this request has {', '.join(given) or 'none of them'}"
    )


def _table(name: str, cells: Any) -> pd.DataFrame:
    """Never a path, which would let a caller read the server's files."""
    if isinstance(cells, list | dict | np.ndarray | pd.DataFrame):
        with suppress(ValueError, TypeError):
            return pd.DataFrame(cells)
    raise InvalidDataError(f"{name} must be a list of records, or equally long lists by column")
