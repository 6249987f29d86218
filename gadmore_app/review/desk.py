"""One export under review: its verdicts, and the learning from them that runs beside the pages."""

import os
import sqlite3
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from data_contracts.errors import GadmoreError
from data_contracts.graph import Graph
from data_contracts.storage.cases import CaseStore, Decision, Verdicts
from flows.home import cases_folder
from flows.progress import log
from gadmore_app.review._ids import Ids
from gadmore_app.review._state import Ledger, Round, State
from gadmore_app.review.sources import Source
from gadmore_core.findings import Examination
from gadmore_core.findings.cases import Casebook
from gadmore_core.monitoring import dates_of, latest

_ALERTED = ("node_id", "case_id", "status")


class Desk:
    """The store is the one truth about verdicts, so another tab or process may add to it.

    Args:
        source: What is under review.
        examination: Its graph as its detector saw it, before any of these verdicts.
        labels: Verdicts to add to the store, as `read_labels` gives them.
    """

    def __init__(
        self, source: Source, examination: Examination, labels: pd.DataFrame | None = None
    ) -> None:
        self.source, self.book = source, Casebook(examination.analysed, source.left_out)
        self.ids, self._seen_until = Ids(self.book), _last_moment(source.graph)
        self.store = CaseStore(cases_folder(source.name))
        self._verdicts = Verdicts(self.store)
        if labels is not None:
            self._verdicts.take_in(labels, date=self._seen_until)

        self._changed, self._is_due = threading.Condition(), threading.Event()
        self._last_write = object()
        self._stamp = self._stamp_of_store()
        ledger = self._read_ledger(0)
        self.first = Round.of(source.detector, examination, ledger.labels[:0])
        self._state = State(ledger, self.first)
        self._learn()
        threading.Thread(target=self._keep_learning, daemon=True).start()

    def state(self) -> State:
        """With every verdict so far. It never waits for learning."""
        with self._changed:
            if (stamp := self._stamp_of_store()) != self._stamp:
                ledger = self._read_ledger(self._state.ledger.version + 1)
                self._state, self._stamp = State(ledger, self._state.round), stamp
                self._is_due.set()
            return self._state

    def learned_state(self) -> State:
        """Waits until learning has caught up with the verdicts."""
        with self._changed:
            self._changed.wait_for(lambda: not self.state().is_learning)
            return self._state

    def decide(self, node_ids: Sequence[str], decision: Decision | None, note: str) -> int:
        """Returns once the verdict is on the disk, with the id by which to undo it."""
        action = self._verdicts.record(node_ids, decision, note=note, date=self._seen_until)
        self._note_change()
        return action

    def undo(self, action: int) -> None:
        """Set aside what `decide` did."""
        self._verdicts.undo(action)
        self._note_change()

    def _note_change(self) -> None:
        """A file's time may be too coarse to tell two quick writes apart."""
        self._last_write = object()
        self._is_due.set()

    def _stamp_of_store(self) -> object:
        status = self.store.path.stat()
        return self._last_write, status.st_mtime_ns, status.st_size

    def _read_ledger(self, version: int) -> Ledger:
        standing, history = self._verdicts.standing(), self._verdicts.history()
        monitor = self.source.monitor
        alerted = monitor.cases.members() if monitor else pd.DataFrame(columns=_ALERTED)
        for table in (standing, history, alerted):
            table["node"] = self.ids.nodes(table["node_id"].tolist())
        # Two spellings of an id may name one node, and then the later verdict holds.
        labels = standing[standing["node"] >= 0].drop_duplicates("node", keep="last")
        labels = labels.set_index("node")[["node_id", "label", "date"]].astype({"date": "string"})
        if self._seen_until:  # A verdict that saw this export covers even its stray dates.
            labels["date"] = labels["date"].where(labels["date"] < str(self._seen_until))
        is_stale = monitor is not None and monitor.state().snapshot != self.source.snapshot
        return Ledger(version, standing, history, labels, alerted, is_stale)

    def _keep_learning(self) -> None:
        """Verdicts that arrive during a round are learned together in the next."""
        if sys.platform == "linux":  # Only there does this lower one thread, and not the process.
            os.nice(5)
        if self._state.round is self.first:
            # A first round builds the learner's features, so one is run while nobody waits for it.
            with suppress(Exception):  # A real round would fail likewise, and report it.
                (name,) = self.ids.names(self.first.queue[:1])
                self.first.detector.adapt(self.book.graph, {name: 1})
        while self._is_due.wait():
            self._is_due.clear()
            # If the store cannot be read, the pages say so, and the next change is a new try.
            with suppress(OSError, sqlite3.Error):
                self._learn()

    def _learn(self) -> None:
        state, graph = self.state(), self.book.graph
        if not state.is_learning:
            return
        labels, last, new = state.ledger.labels, state.round, self.first
        try:
            if len(labels):
                adapted = self.first.detector.adapt(graph, labels.reset_index(drop=True))
                new = Round.of(adapted, adapted.examine(graph), labels, self.first, last.rings)
        except Exception as error:  # The verdicts are safe, and the review can go on.
            new = replace(new, problem=str(error) or type(error).__name__)
            if not isinstance(error, GadmoreError):
                log.exception("Learning from the verdicts failed")
        with self._changed:
            new = replace(new, labels=labels, number=last.number + 1)
            self._state = State(self._state.ledger, new)
            self._changed.notify_all()


def _last_moment(graph: Graph) -> datetime | None:
    """How far a reviewer of this graph can see, in UTC and without a zone."""
    dates = dates_of(graph)
    if dates is None or np.isnan(dates).all():
        return None
    return datetime(1970, 1, 1) + timedelta(seconds=np.ceil(latest(dates)))
