"""A monitor's folder, for those who read it."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from filelock import FileLock

from data_contracts.errors import UserError, writing_to
from data_contracts.graph import Graph
from data_contracts.storage.cases import Cases, CaseStore, Progress, Verdicts
from gadmore_core.detector import Detector
from gadmore_core.learning import positions_of
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from gadmore_core.monitoring._history import History, load_sheet, save_sheet
from gadmore_core.monitoring._state import State
from gadmore_core.reading.sheets import Sheet

_ROWS, _NODES, _MODEL = "rows.parquet", "nodes.parquet", "model.safetensors"


class Snapshot(NamedTuple):
    """All that a run scored with."""

    history: History | None
    nodes: Sheet | None
    model: Path | None  # None for the bundled detector


class Monitor:
    """The window, model, cases and verdicts in one name's folder. Reading never waits for a run.

    >>> monitor = Monitor(folder)
    >>> graph = monitor.graph()
    >>> scores = monitor.detector().adapt(graph, monitor.labels(graph)).score(graph)
    >>> monitor.cases.summary()
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.store = folder, CaseStore(folder)
        self.cases, self.verdicts = Cases(self.store), Verdicts(self.store)
        self.progress = Progress(self.store)
        self._snapshots = folder / "history"

    def state(self) -> State:
        """The settings, and how far the last run got."""
        return State.of(self.progress.state())

    def as_of(self) -> datetime | None:
        """The date to give a verdict: that of the latest event, leaving stray dates aside."""
        moment = self.state().as_of
        return datetime.fromisoformat(moment) if moment else None

    def graph(self) -> Graph:
        """The window that the last run scored."""
        with self._lock("snapshots"):
            state, (history, nodes, _) = self.state(), self.snapshot()
        if history is None:
            raise UserError(f"the monitor {self.folder.name} has not taken in any rows yet")
        return history.graph(nodes, state.settings.reading)

    def detector(self) -> Detector:
        """The model that the last run scored with, before any verdicts."""
        with self._lock("snapshots"):
            return Detector.load(self._kept(_MODEL) or BUNDLED_WEIGHTS)

    def labels(self, graph: Graph) -> pd.DataFrame:
        """The standing verdicts on the nodes of `graph`, as `Detector.adapt` takes them."""
        standing = self.verdicts.standing()
        return standing[positions_of(standing["node_id"], graph.node_ids) >= 0]

    def turn(self) -> FileLock:
        """Runs take turns. The system frees the lock if its holder dies."""
        return self._lock("run")

    @contextmanager
    def delivery(self, destination: Path | None, asked_at: float) -> Iterator[pd.DataFrame]:
        """The alerts that are due, as in `Cases.delivery`, while no other run delivers them."""
        name = str(destination.resolve()) if destination else ""
        with self.turn(), self.cases.delivery(name, asked_at) as alerts:
            yield alerts

    def snapshot(self) -> Snapshot:
        """What the last run kept. This and the next two are for the run whose turn it is."""
        rows, nodes = self._kept(_ROWS), self._kept(_NODES)
        history = History.load(rows) if rows else None
        return Snapshot(history, load_sheet(nodes)[0] if nodes else None, self._kept(_MODEL))

    @contextmanager
    def keeping(self, snapshot: Snapshot) -> Iterator[str]:
        """Write a snapshot, and yield the name by which the block can commit it."""
        folder = self._snapshots / uuid.uuid4().hex
        try:
            with writing_to(folder):
                folder.mkdir(parents=True)
                if snapshot.history is not None:
                    snapshot.history.save(folder / _ROWS)
                if snapshot.nodes is not None:
                    save_sheet(folder / _NODES, snapshot.nodes)
                if snapshot.model is not None:
                    shutil.copyfile(snapshot.model, folder / _MODEL)
            yield folder.name
        finally:
            self.clear_up()

    def clear_up(self) -> None:
        """Delete every snapshot but the committed one, also those that a killed run left."""
        current = self.state().snapshot
        for other in self._snapshots.glob("*/"):
            if other.name != current:
                with self._lock("snapshots"):
                    shutil.rmtree(other)

    def _kept(self, file: str) -> Path | None:
        if (name := self.state().snapshot) is None:
            return None
        if not (folder := self._snapshots / name).is_dir():
            raise UserError(f"{folder} is missing; restore it, or start again under another name")
        return folder / file if (folder / file).exists() else None

    def _lock(self, name: str) -> FileLock:
        return FileLock(self.folder / f"{name}.lock")
