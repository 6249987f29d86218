"""The labelled graphs, each read and scored once."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks.graphs import read, read_export
from data_contracts.graph import Graph
from gadmore_core import Detector
from gadmore_core.evaluation.cases import every_node_judged
from gadmore_core.learning import KnownNodes, Study

_ORGANIC = ("amazon", "yelpchi", "reddit", "tolokers")


class Labelled(NamedTuple):
    study: Study
    cases: KnownNodes

    @property
    def graph(self) -> Graph:
        return self.study.analysed.graph


class Sets:
    def __init__(self, folder: Path) -> None:
        self._folder, self._detector = folder, Detector.pretrained()

    @cached_property
    def exports(self) -> dict[str, Labelled]:
        return {own.name: self._scored(*read_export(own)) for own in sorted(self._folder.iterdir())}

    @cached_property
    def organic(self) -> dict[str, Labelled]:
        graphs = {name: read(name) for name in _ORGANIC}
        return {
            name: self._scored(own.graph, every_node_judged(own.labels))
            for name, own in graphs.items()
        }

    def _scored(self, graph: Graph, cases: KnownNodes) -> Labelled:
        return Labelled(self._detector.study(graph), cases)
