"""A generated graph as the files that a user would have."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from scipy import io, sparse

from benchmarks.speed._generators import Planted
from benchmarks.tables import percent
from data_contracts.graph import Array


class GraphFiles(NamedTuple):
    graph: Path
    nodes: Path | None
    truth: Path  # the planted nodes' ids, which the command never sees
    num_nodes: int
    num_edges: int

    @property
    def arguments(self) -> list[str | Path]:
        return [self.graph, "--nodes", self.nodes] if self.nodes else [self.graph]

    def auroc(self, ranking: pd.DataFrame) -> float:
        if len(ranking) != self.num_nodes:
            raise ValueError(f"{len(ranking):,} of {self.num_nodes:,} nodes were scored")
        planted = ranking["node_id"].isin(np.load(self.truth))
        return percent(ranking["score"].to_numpy(), planted.to_numpy())["auroc"]


def read_scores(path: Path) -> pd.DataFrame:
    options = csv.ConvertOptions(include_columns=["node_id", "score"])
    return csv.read_csv(path, convert_options=options).to_pandas()


def write_matrices(folder: Path, generate: Callable[[int], Planted], num_nodes: int) -> GraphFiles:
    """An uncompressed .npz file, or a .mat file if the features are sparse."""
    edge_index, x, labels = generate(num_nodes)
    name = f"{generate.__name__}-{num_nodes}"
    if sparse.issparse(x):
        path = folder / f"{name}.mat"
        io.savemat(path, {"Network": directed_adjacency(edge_index, num_nodes), "Attributes": x})
    else:
        path = folder / f"{name}.npz"
        np.savez(path, edge_index=edge_index, x=x)
    truth = folder / f"{name}-truth.npy"
    np.save(truth, np.flatnonzero(labels))
    return GraphFiles(path, None, truth, num_nodes, edge_index.shape[1])


def write_tables(matrices: GraphFiles) -> GraphFiles:
    """The same graph as two CSV files, with ids like u9e3779b1 and features in full precision."""
    edges, nodes, truth = (
        matrices.graph.with_suffix(suffix) for suffix in (".edges.csv", ".nodes.csv", ".ids.npy")
    )
    # An odd multiplier scrambles the numbers and keeps them distinct.
    ids = np.char.mod("u%08x", np.arange(matrices.num_nodes) * 2654435761 % 2**32)
    column, options = pa.array(ids), csv.WriteOptions(quoting_style="none")
    with np.load(matrices.graph) as stored:
        source, target = map(column.take, stored["edge_index"])
        features = {f"x{index}": values for index, values in enumerate(stored["x"].T)}
    csv.write_csv(pa.table({"source": source, "target": target}), edges, options)
    csv.write_csv(pa.table({"id": column, **features}), nodes, options)
    np.save(truth, ids[np.load(matrices.truth)])
    return matrices._replace(graph=edges, nodes=nodes, truth=truth)


def directed_adjacency(edge_index: Array, num_nodes: int) -> sparse.csr_array:
    ones = np.ones(edge_index.shape[1], dtype=np.float32)
    return sparse.csr_array((ones, tuple(edge_index.astype(np.int32))), (num_nodes, num_nodes))


def symmetric_adjacency(edge_index: Array, num_nodes: int) -> sparse.csr_array:
    directed = directed_adjacency(edge_index, num_nodes)
    return (directed + directed.T).sign()
