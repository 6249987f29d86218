"""A graph file after validation: its edges and labels as Parquet, its features as tensors."""

from pathlib import Path

import numpy as np

from data_contracts.graph import Array, Graph
from data_contracts.storage.manifests import file_digest
from data_contracts.storage.tables import EDGES, LABELS
from data_contracts.storage.tensors import TENSORS, read_matrices, write_matrices
from flows.cache._entries import Entry, cached
from flows.home import home
from gadmore_core.reading import read_labelled_graph

# Raise this when a reader's output changes, so that cached graphs are rebuilt.
_READER_VERSION = 1

_EDGES, _LABELS, _FEATURES = "edges.parquet", "labels.parquet", "features.safetensors"


def cached_graph(path: Path) -> Entry:
    def build(folder: Path) -> None:
        labelled = read_labelled_graph(path)
        graph = labelled.graph
        source, target = graph.edge_index
        EDGES.write(folder / _EDGES, {"source": source, "target": target})
        node_id = np.arange(graph.num_nodes)
        LABELS.write(folder / _LABELS, {"node_id": node_id, "label": labelled.labels})
        write_matrices(folder / _FEATURES, {"x": graph.x})

    formats = [EDGES.format.stamp, LABELS.format.stamp, TENSORS.stamp]
    recipe = {"sha256": file_digest(path), "reader": _READER_VERSION, "formats": formats}
    return cached(home() / "cache" / "graphs", recipe, build)


def load_graph(entry: Entry) -> Graph:
    edges = EDGES.read(entry.folder / _EDGES)
    edge_index = np.stack([edges["source"].to_numpy(), edges["target"].to_numpy()])
    return Graph(x=read_matrices(entry.folder / _FEATURES)["x"], edge_index=edge_index)


def load_labels(entry: Entry) -> Array:
    return LABELS.read(entry.folder / _LABELS)["label"].to_numpy() == 1
