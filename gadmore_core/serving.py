"""The graph in a request to a served model. Stored models call this, so its names must stay."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph
from data_contracts.read_options import ReadOptions
from gadmore_core.reading import read_graph

INPUTS = ("x", "edge_index", "edges", "nodes")


def graph_of_request(request: Any) -> Graph:
    """The graph in a request, which maps each input's name to an array, a table or the options.

    A DataFrame of one row does the same, with an input in each cell. An unknown name is refused,
    because a graph without its misspelt node table would score differently and look right.
    """
    if isinstance(request, pd.DataFrame) and len(request) == 1:
        request = request.iloc[0].to_dict()
    if not isinstance(request, Mapping):
        raise InvalidDataError(
            'a request holds one graph, and no flat table: {"inputs": {"edges": [RECORD, ...]}}'
        )
    given = _given("input", request, [*INPUTS, "options"])
    if given.keys() == {"x", "edge_index"}:
        return Graph(**given)
    if "edges" in given and not given.keys() & {"x", "edge_index"}:
        tables = (_table(name, given[name]) for name in ("edges", "nodes") if name in given)
        return read_graph(*tables, **_options(given.get("options", {})))
    raise InvalidDataError(
        "give the arrays x and edge_index, or the table edges with nodes and options if need be; "
        f"this request has {', '.join(given) or 'none of them'}"
    )


def _given(noun: str, values: Mapping[Any, Any], known: Collection[str]) -> dict[str, Any]:
    """The values that are not null, once every name is found to be known."""
    for name in values:
        if name not in known:
            raise InvalidDataError(f"there is no {noun} {name!r}; choose from {', '.join(known)}")
    return {name: value for name, value in values.items() if value is not None}


def _options(options: Any) -> dict[str, Any]:
    if not isinstance(options, Mapping):
        raise InvalidDataError('options must map names to values, as in {"source": "payer"}')
    defaults = vars(ReadOptions())
    given = _given("option", options, defaults)
    for name, value in given.items():
        if isinstance(defaults[name], bool):
            kind, fits = "true or false", isinstance(value, bool | np.bool_)
        elif isinstance(defaults[name], tuple) and isinstance(value, list | tuple | np.ndarray):
            kind, fits = "a list of names", all(isinstance(item, str) for item in value)
            given[name] = list(value)
        else:
            kind, fits = "text", isinstance(value, str)
        if not fits:
            raise InvalidDataError(f"the option {name} must be {kind}, not {value!r}")
    return given


def _table(name: str, cells: Any) -> pd.DataFrame:
    """Never a path, which would let a caller read the server's files."""
    if isinstance(cells, list | dict | np.ndarray | pd.DataFrame):
        with suppress(ValueError, TypeError):
            return pd.DataFrame(cells)
    raise InvalidDataError(f"{name} must be a list of records, or equally long lists by column")
