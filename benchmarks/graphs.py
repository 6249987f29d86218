"""The catalogue's graphs, read straight from a folder."""

import os
from pathlib import Path

from data_contracts.graph import LabelledGraph
from flows.datasets.catalogue import CATALOGUE, RemoteFile
from gadmore_core.paper.options import PaperOptions
from gadmore_core.reading import read_labelled_graph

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


def paper_options(name: str) -> PaperOptions:
    return _BY_NAME[name].options
