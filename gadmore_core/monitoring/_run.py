"""One run of a monitor: take in the new files, score the window, and record what is news."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from data_contracts.audit import Audit
from data_contracts.errors import InvalidDataError, InvalidSettingError
from data_contracts.graph import Array, Graph
from data_contracts.records import DAY
from data_contracts.storage.cases import Alert
from data_contracts.wording import counted, listed, quoted
from gadmore_core.detector import Detector
from gadmore_core.learning import positions_of
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS, load_model
from gadmore_core.monitoring._alerts import Allowance, News, Past
from gadmore_core.monitoring._clock import dates_of, days_added, latest
from gadmore_core.monitoring._drift import Drift, column_changes
from gadmore_core.monitoring._inbox import Inbox, look_in
from gadmore_core.monitoring._monitor import Monitor, Snapshot
from gadmore_core.monitoring._window import RowCounts, Window, WindowReader
from gadmore_core.reading import open_nodes, read_labels
from gadmore_core.reading.sheets import Sheet


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a run is asked to do, besides taking in the files in `folder`."""

    folder: Path
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the `MonitorSettings`
    forget: bool = False  # make those changes to the defaults, and not to the last run's settings
    model: Path | None = None  # the file of the model that the settings name, to keep from now on
    labels: Path | None = None  # a file of verdicts to import
    passed_over: Collection[Path] = ()  # files and folders that hold no events


@dataclass
class Outcome:
    """What a run did. Its alerts wait in the store until they are delivered."""

    files: list[str] = field(default_factory=list)  # that were taken in
    waiting: list[str] = field(default_factory=list)  # why each other file will be tried again
    rows: RowCounts = field(default_factory=RowCounts)
    new_verdicts: int = 0
    held: int = 0  # flagged nodes that wait for room in the budget
    warnings: list[str] = field(default_factory=list)
    drift: dict[str, float] = field(default_factory=dict)  # by column
    size: dict[str, int] = field(default_factory=dict)  # of the window, if it was read
    audit: Audit | None = None

    def problems(self) -> list[str]:
        """What the user should look into."""
        problems = [f"{why}. The next run tries it again" for why in self.waiting]
        if self.rows.too_old and not self.rows.new:
            problems.append(f"the rows of {listed(self.files, 5)} are older than the window")
        return problems + self.warnings

    def __str__(self) -> str:
        rows, text = self.rows, "There are no new rows."
        if self.files:
            text = f"Took in {counted(rows.new, 'new row')} from {listed(self.files, 5)}."
        for count, noun, fate in (
            (rows.repeated, "row", "had come before"),
            (rows.too_old, "row", "came too late for the window"),
            (rows.corrected, "earlier row", "gave way to a correction"),
            (self.new_verdicts, "new verdict", "went into the store"),
        ):
            text += f" {counted(count, noun)} {fate}." if count else ""
        return text


def take_in(monitor: Monitor, request: Request) -> Outcome:
    """Nothing counts until one transaction at the end, so a run that is killed can be repeated."""
    with monitor.turn():
        monitor.clear_up()
        return _Run(monitor, request).carried_out()


class _Run:
    def __init__(self, monitor: Monitor, request: Request) -> None:
        self._monitor, self._request, self._before = monitor, request, monitor.state()
        self._settings = self._before.settings.told(request.changes, forget=request.forget)
        self._outcome = Outcome(held=len(self._before.held))

    def carried_out(self) -> Outcome:
        monitor, request, settings = self._monitor, self._request, self._settings
        inputs = [Path(one) for one in (settings.nodes, request.labels, request.model) if one]
        others = [*request.passed_over, monitor.folder, *inputs]
        inbox = look_in(request.folder, monitor.progress.files(), settings.reading, others)
        self._outcome.warnings += [f"{name} has no rows" for name in inbox.empty]
        is_told = settings != self._before.settings or request.model is not None
        if inbox.sheets or is_told or request.labels is not None:
            self._update(inbox, is_told)
        else:
            self._note_waiting(inbox, has_rows=self._before.columns != [])
            if inbox.settled:
                monitor.progress.commit(self._before.stored(), inbox.settled, [])
        return self._outcome

    def _update(self, inbox: Inbox, is_told: bool) -> None:
        monitor, settings, outcome = self._monitor, self._settings, self._outcome
        kept = monitor.snapshot()
        model = (self._request.model or kept.model) if settings.model else None
        detector, nodes = _detector(model or BUNDLED_WEIGHTS), self._node_table(kept.nodes)
        reader = WindowReader(kept.history, nodes, settings.reading, settings.window)
        window, refused = reader.widest(inbox.sheets)
        window = window or reader.unchanged()  # If this fails too, no new file was to blame.
        inbox.unreadable |= refused
        self._note_waiting(inbox, has_rows=window is not None)
        taken = {name: sheet for name, sheet in inbox.sheets.items() if name not in refused}
        outcome.files = [inbox.versions[name].name for name in taken]
        outcome.warnings += column_changes(self._before.columns, taken)

        state, alerts = replace(self._before, settings=settings), list[Alert]()
        if window:
            state = replace(state, as_of=_as_of(window))
            outcome.rows, outcome.audit = window.counts, window.graph.audit
            outcome.size = {"rows": len(window.history), "nodes": window.graph.num_nodes}
        if taken:
            state = replace(state, columns=list([*taken.values()][-1].columns))
        if self._request.labels is not None:
            # The reviewer cannot have seen the files that come with the verdicts.
            seen = self._before.as_of or state.as_of
            self._import(self._request.labels, window.graph if window else None, seen)
        if window and (is_new := window.new_events()).any():
            alerts, held = self._news(detector, window, is_new)
            state, outcome.held = replace(state, held=held), len(held)

        files = [*inbox.settled, *(inbox.versions[name] for name in taken)]
        has_changed = outcome.rows.new or outcome.rows.corrected
        if has_changed or is_told:
            history = window.history if window and has_changed else kept.history
            with monitor.keeping(Snapshot(history, nodes, model)) as name:
                monitor.progress.commit(replace(state, snapshot=name).stored(), files, alerts)
        elif files:
            monitor.progress.commit(state.stored(), files, alerts)

    def _note_waiting(self, inbox: Inbox, *, has_rows: bool) -> None:
        """A monitor that has never read a file probably has the wrong folder or the wrong flags."""
        if inbox.unreadable and not has_rows:
            others = len(inbox.unreadable) - 1
            rest = f". {counted(others, 'other file')} cannot be read either" if others else ""
            raise InvalidDataError(next(iter(inbox.unreadable.values())) + rest)
        for name, why in (inbox.unreadable | inbox.growing).items():
            self._outcome.waiting.append(why if name in why else f"{name}: {why}")

    def _node_table(self, kept: Sheet | None) -> Sheet | None:
        """It is read afresh in each run, since accounts are opened every day."""
        path = self._settings.nodes
        try:
            return open_nodes(path, self._settings.reading)
        except InvalidDataError as error:
            if path != self._before.settings.nodes:
                raise
            self._outcome.warnings.append(f"using the last copy of the node table, as {error}")
            return kept

    def _import(self, path: Path, graph: Graph | None, seen: str | None) -> None:
        options = self._settings.reading
        labels = read_labels(path, encoding=options.encoding, date_order=options.date_order)
        ids = labels["node_id"].astype(str).to_numpy(object)
        if graph is not None:
            nodes = positions_of(labels["node_id"], graph.node_ids)
            # The store compares ids as text, so they take the graph's spelling.
            ids[nodes >= 0] = graph.node_ids.take(nodes[nodes >= 0]).astype(str)
            if (nodes < 0).all() and not self._monitor.cases.members()["node_id"].isin(ids).any():
                raise InvalidDataError(
                    f"{path}: it names no node of this monitor; it has ids like {quoted(ids[0])}, "
                    f"and the monitor has ids like {quoted(graph.node_ids[0])}"
                )
        date = datetime.fromisoformat(seen) if seen else datetime.now(UTC)
        table = labels.assign(node_id=ids)
        self._outcome.new_verdicts = self._monitor.verdicts.take_in(table, date=date)

    def _news(
        self, detector: Detector, window: Window, is_new: Array
    ) -> tuple[list[Alert], list[str]]:
        monitor, graph, times = self._monitor, window.graph, window.history.times
        drift = Drift(window, is_new)
        self._outcome.drift = drift.figures
        self._outcome.warnings += drift.warnings

        now, daily = latest(times), self._settings.budget / 100 * graph.num_nodes
        if dates_of(graph) is None:
            allowance = Allowance(daily, np.inf if is_new.all() else 1, 0)
        else:
            spent = monitor.cases.count_since(_moment(now // DAY * DAY))
            allowance = Allowance(daily, days_added(times, window.is_new), spent)
        past = Past(monitor.cases.members(), monitor.labels(graph), self._before.held)
        return News(detector.study(graph), is_new, past, now).alerts(allowance)


def _detector(model: Path) -> Detector:
    if not isinstance(method := load_model(model), GadMorePlus):
        raise InvalidSettingError(
            f"a {method.name} model cannot tell which evidence is new; give a gadmore-plus model"
        )
    return Detector(method)


def _as_of(window: Window) -> str | None:
    if dates_of(window.graph) is None:
        return None
    return _moment(latest(window.history.times)).isoformat(sep=" ")


def _moment(seconds: float) -> datetime:
    """In UTC and without a zone, as the store keeps dates."""
    return datetime(1970, 1, 1) + timedelta(seconds=seconds)
