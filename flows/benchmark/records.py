"""The small records that the benchmark's tasks hand to each other."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from flows.cache import Entry, PinnedGraph, SourceEntries
from flows.datasets.catalogue import Dataset, Export, RemoteFile
from flows.scoring.folders import GraphFiles
from flows.tracking import GraphUse, Run


@dataclass(frozen=True)
class ValidGraph:
    dataset: Dataset
    pinned: PinnedGraph
    labels: Entry
    labels_digest: str
    counts: dict[str, int]  # as `cached_labels` describes them

    @property
    def digest(self) -> str:
        """The SHA-256 of its file, or of the digests of its edge and node tables."""
        digests = self.pinned.digests
        joined = "".join(digests)
        return joined if len(digests) == 1 else hashlib.sha256(joined.encode()).hexdigest()

    @property
    def is_source(self) -> bool:
        return self.dataset.role == "source"

    def describe(self) -> dict[str, Any]:
        dataset = self.dataset
        return {
            "role": dataset.role,
            "labels": dataset.labels,
            "sha256": self.digest,
            "labels_sha256": self.labels_digest,
            **self.counts,
            **dataset.options.flat(),
        }

    @property
    def use(self) -> GraphUse:
        origin = self.dataset.origin
        origin = origin.files[0] if isinstance(origin, Export) else origin
        url = origin.url if isinstance(origin, RemoteFile) else None
        path = str(origin.path) if isinstance(origin, GraphFiles) else None
        context = "training" if self.is_source else "evaluation"
        return GraphUse(self.dataset.name, self.digest, url or path, context)


def mean_covers(graphs: Iterable[ValidGraph]) -> str:
    return ",".join(graph.dataset.name for graph in graphs if not graph.is_source)


@dataclass(frozen=True)
class ReadyGraph:
    """A graph that has been prepared for one method."""

    valid: ValidGraph
    entry: Entry

    @property
    def as_source(self) -> SourceEntries:
        return SourceEntries(self.entry, self.valid.labels)


@dataclass(frozen=True)
class Trial:
    """One method with one seed: a child run in MLflow."""

    method: str
    seed: int
    run: Run
    folder: Path
    share_file: Path | None = None  # where to note how far the training has got


@dataclass(frozen=True)
class Outcome:
    """A finished trial. Both tables have a row for each target."""

    trial: Trial
    model: Entry
    targets: list[ReadyGraph]
    scores: list[Entry]
    results: pd.DataFrame  # on the labelled nodes but the shots that the method was given
    few_shot: pd.DataFrame  # on the labelled nodes but the seed's shots, given to it or not
    cost: dict[str, Any]
