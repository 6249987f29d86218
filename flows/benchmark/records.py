"""The small records that the benchmark's tasks hand to each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from flows.cache import Entry, SourceEntries
from flows.datasets.catalogue import Dataset, RemoteFile
from flows.tracking import GraphUse, Run


@dataclass(frozen=True)
class ValidGraph:
    dataset: Dataset
    digest: str  # SHA-256 of its file
    entry: Entry

    @property
    def is_source(self) -> bool:
        return self.dataset.role == "source"

    def describe(self) -> dict[str, Any]:
        dataset = self.dataset
        return {
            "role": dataset.role,
            "labels": dataset.labels,
            "sha256": self.digest,
            **dataset.options.flat(),
        }

    @property
    def use(self) -> GraphUse:
        origin = self.dataset.origin
        url = origin.url if isinstance(origin, RemoteFile) else None
        context = "training" if self.is_source else "evaluation"
        return GraphUse(self.dataset.name, self.digest, url, context)


def mean_covers(graphs: Iterable[ValidGraph]) -> str:
    return ",".join(graph.dataset.name for graph in graphs if not graph.is_source)


@dataclass(frozen=True)
class ReadyGraph:
    """A graph that has been prepared for one method."""

    valid: ValidGraph
    entry: Entry

    @property
    def as_source(self) -> SourceEntries:
        return SourceEntries(self.entry, self.valid.entry)


@dataclass(frozen=True)
class Trial:
    """One method with one seed: a child run in MLflow."""

    method: str
    seed: int
    run: Run
    folder: Path


@dataclass(frozen=True)
class Outcome:
    """A finished trial. Both tables have a row for each target."""

    trial: Trial
    model: Entry
    targets: list[ReadyGraph]
    scores: list[Entry]
    results: pd.DataFrame  # on all nodes but the shots that the method was given
    few_shot: pd.DataFrame  # on all nodes but the seed's shots, whether it was given them or not
    cost: dict[str, Any]
