"""The catalogue's graphs and labelled exports, read straight from a folder."""

import os
from pathlib import Path

from data_contracts.graph import Graph, LabelledGraph
from flows.datasets.catalogue import CATALOGUE, RemoteFile
from gadmore_core.evaluation.cases import cases_in
from gadmore_core.learning import KnownNodes
from gadmore_core.paper.options import PaperOptions
from gadmore_core.reading import read_graph, read_labelled_graph, read_labels

SOURCES = ("pubmed", "flickr", "reddit", "yelpchi")
TARGETS = ("amazon", "blogcatalog", "citeseer", "cora", "facebook")

_BY_NAME = {dataset.name: dataset for dataset in CATALOGUE}


def path_of(name: str) -> Path:
    folder, origin = os.environ.get("GADMORE_DATA_MIRROR"), _BY_NAME[name].origin
    if not folder or not isinstance(origin, RemoteFile):
        raise SystemExit("Set GADMORE_DATA_MIRROR to a folder that holds the graphs' files.")
    return Path(folder) / origin.name


def read(name: str) -> LabelledGraph:
    return read_labelled_graph(path_of(name))


def read_export(folder: Path) -> tuple[Graph, KnownNodes]:
    """A folder with `edges.csv`, `labels.csv` and perhaps `nodes.csv`."""
    graph = read_graph(folder / "edges.csv", next(folder.glob("nodes.csv"), None))
    return graph, cases_in(read_labels(folder / "labels.csv"), graph.node_ids)


def paper_options(name: str) -> PaperOptions:
    return _BY_NAME[name].options
