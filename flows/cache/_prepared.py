"""A graph as one method prepared it: per-node columns as Parquet, the rest as tensors."""

from pathlib import Path
from typing import Any

import numpy as np

from data_contracts.storage.tables import NODES
from data_contracts.storage.tensors import read_matrices, write_matrices
from flows.cache._code import code_digest
from flows.cache._entries import Entry, cached
from flows.cache._graphs import PinnedGraph
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.methods.interface import Method, PreparedGraph
from gadmore_core.paper.options import PaperOptions

_NODES, _MATRICES = "nodes.parquet", "matrices.safetensors"


def preparation_recipe(method: Method[Any], options: PaperOptions) -> dict[str, Any]:
    """The settings and the code that prepare a graph. Methods with equal recipes share the work.

    Args:
        method: A method, which need not be trained.
        options: The paper's special treatment of the graph.
    """
    # A subclass that only trains or scores differently adds no code here, and so shares entries.
    modules = (
        kind.__module__
        for kind in type(method).__mro__
        if vars(kind).keys() & {"prepare", "prepare_matrices"}
    )
    return {"settings": method.recipe(options), "code": code_digest(*modules)}


def cached_preparation(
    graph: PinnedGraph, method: Method[Any], options: PaperOptions | None = None
) -> Entry:
    """A graph after `method.prepare`. Its files are read only if the cache lacks the entry.

    Args:
        graph: A source or a target.
        method: A method, which need not be trained.
        options: The paper's special treatment of the graph, if it has any.
    """

    def build(folder: Path) -> None:
        prepared = method.prepare(AnalysedGraph(graph.read(), options))
        num_nodes = len(next(iter(prepared.columns.values()), ()))
        NODES.write(folder / _NODES, {"node_id": np.arange(num_nodes), **prepared.columns})
        write_matrices(folder / _MATRICES, prepared.matrices)

    preparation = preparation_recipe(method, options or PaperOptions())
    return cached("prepared", {"graph": graph.recipe, "preparation": preparation}, build)


def load_prepared(entry: Entry) -> PreparedGraph:
    nodes = NODES.read(entry.folder / _NODES).drop_columns("node_id")
    columns = {name: nodes[name].to_numpy() for name in nodes.column_names}
    return PreparedGraph(columns, read_matrices(entry.folder / _MATRICES))
