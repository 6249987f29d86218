"""A graph's files, known by their content, and the labels that were checked against the graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph
from data_contracts.storage.tables import LABELS
from flows.cache._code import code_digest
from flows.cache._entries import Entry, cached
from flows.cache._figures import write_figures
from flows.scoring.folders import GraphFiles
from flows.scoring.labels import labels_of
from gadmore_core.learning import KnownNodes

_LABELS = "labels.parquet"


@dataclass(frozen=True)
class PinnedGraph:
    """A graph's files with their digests.

    The cache keeps no copy of a graph. Work that needs one reads the files as `gadmore score` does,
    so that a method gets the same events, ids and peers from every interface.
    """

    files: GraphFiles
    options: Mapping[str, Any]
    digests: list[str]

    @property
    def recipe(self) -> dict[str, Any]:
        """All that the graph depends on, which includes neither its name nor a file of labels."""
        return {
            "sha256": self.digests,
            "options": dict(self.options),
            "code": code_digest(GraphFiles.__module__),
        }

    def read(self) -> Graph:
        """The graph, unless its files have changed since they were pinned."""
        graph = self.files.read(self.options)
        if self.files.digests() != self.digests:
            raise InvalidDataError(f"{self.files.path} changed during the run; run again")
        return graph


def pin(files: GraphFiles, options: Mapping[str, Any] | None = None) -> PinnedGraph:
    """Note what a graph's files hold now.

    Args:
        files: The graph's files.
        options: How to read its tables.
    """
    return PinnedGraph(files, options or {}, files.digests())


def cached_labels(graph: PinnedGraph) -> Entry:
    """Validate a graph and its labels, and keep the labels that name one of its nodes.

    The entry's figures count the `nodes`, the `labelled` and `anomalous` ones among them, and the
    `skipped_labels`, whose ids are not in the graph.

    Args:
        graph: A graph with a file of labels, or a matrix file that holds its own.
    """
    files, digest = graph.files, graph.files.labels_digest()

    def build(folder: Path) -> None:
        node_ids = graph.read().node_ids
        nodes, labels, _, skipped = labels_of(files, node_ids, graph.options)
        if files.labels_digest() != digest:
            raise InvalidDataError(f"{files.labels} changed during the run; run again")
        LABELS.write(folder / _LABELS, {"node_id": nodes, "label": labels})
        counts = {"nodes": len(node_ids), "labelled": len(nodes), "anomalous": labels.sum()}
        write_figures(folder, counts | {"skipped_labels": skipped})

    recipe = {"graph": graph.recipe, "labels": digest}
    return cached("labels", recipe, build, code=[labels_of.__module__])


def load_labels(entry: Entry) -> KnownNodes:
    """The labelled nodes of an entry from `cached_labels`, in order of node."""
    table = LABELS.read(entry.folder / _LABELS).sort_by("node_id")
    return KnownNodes(table["node_id"].to_numpy(), table["label"].to_numpy() == 1)
