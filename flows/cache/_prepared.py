"""A graph as one method prepared it: per-node columns as Parquet, the rest as tensors."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from data_contracts.graph import Graph
from data_contracts.storage.tables import NODES
from data_contracts.storage.tensors import TENSORS, read_matrices, write_matrices
from flows.cache._code import code_digest
from flows.cache._entries import Entry, cached
from flows.cache._graphs import load_graph
from flows.home import home
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.methods.interface import Method, PreparedGraph
from gadmore_core.paper.options import PaperOptions

_NODES, _MATRICES = "nodes.parquet", "matrices.safetensors"


def cached_preparation(validated: Entry, method: Method[Any], options: PaperOptions) -> Entry:
    recipe = {
        "graph": validated.folder.name,
        "preparation": method.recipe(options),
        "code": code_digest(type(method).prepare.__module__),
    }
    return _cached(recipe, lambda: method.prepare(AnalysedGraph(load_graph(validated), options)))


def cached_own_preparation(graph: Graph, origin: dict[str, Any], method: Method[Any]) -> Entry:
    """A user's graph. `origin` is all that its reading depended on."""
    recipe = {
        "origin": origin,
        "preparation": method.recipe(PaperOptions()),
        "code": code_digest(AnalysedGraph.__module__),
    }
    return _cached(recipe, lambda: method.prepare(AnalysedGraph(graph)))


def _cached(recipe: dict[str, Any], prepare: Callable[[], PreparedGraph]) -> Entry:
    def build(folder: Path) -> None:
        prepared = prepare()
        num_nodes = len(next(iter(prepared.columns.values()), ()))
        NODES.write(folder / _NODES, {"node_id": np.arange(num_nodes), **prepared.columns})
        write_matrices(folder / _MATRICES, prepared.matrices)

    formats = {"formats": [NODES.format.stamp, TENSORS.stamp]}
    return cached(home() / "cache" / "prepared", recipe | formats, build)


def load_prepared(entry: Entry) -> PreparedGraph:
    nodes = NODES.read(entry.folder / _NODES).drop_columns("node_id")
    columns = {name: nodes[name].to_numpy() for name in nodes.column_names}
    return PreparedGraph(columns, read_matrices(entry.folder / _MATRICES))
