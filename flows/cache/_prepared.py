"""A graph as one method prepared it: per-node columns as Parquet, the rest as tensors."""

from pathlib import Path
from typing import Any

import numpy as np

from data_contracts.storage.tables import NODES
from data_contracts.storage.tensors import TENSORS, read_matrices, write_matrices
from flows.cache._entries import Entry, cached
from flows.cache._graphs import load_graph
from flows.home import home
from gadmore_core.methods.interface import Method, PreparedGraph
from gadmore_core.paper_options import PaperOptions

_NODES, _MATRICES = "nodes.parquet", "matrices.safetensors"


def cached_preparation(validated: Entry, method: Method[Any], options: PaperOptions) -> Entry:
    def build(folder: Path) -> None:
        graph = load_graph(validated)
        prepared = method.prepare(graph, options)
        NODES.write(folder / _NODES, {"node_id": np.arange(graph.num_nodes), **prepared.columns})
        write_matrices(folder / _MATRICES, prepared.matrices)

    recipe = {
        "graph": validated.folder.name,
        "preparation": method.recipe(options),
        "formats": [NODES.format.stamp, TENSORS.stamp],
    }
    return cached(home() / "cache" / "prepared", recipe, build)


def load_prepared(entry: Entry) -> PreparedGraph:
    nodes = NODES.read(entry.folder / _NODES).drop_columns("node_id")
    columns = {name: nodes[name].to_numpy() for name in nodes.column_names}
    return PreparedGraph(columns, read_matrices(entry.folder / _MATRICES))
