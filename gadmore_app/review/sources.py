"""What can be reviewed: an export, or the window of a monitor."""

from dataclasses import dataclass
from pathlib import Path

from data_contracts.errors import UserError
from data_contracts.graph import Graph
from data_contracts.read_options import ReadOptions
from flows.home import cases_folder
from flows.scoring.models import name_of, open_detector
from gadmore_app.review._naming import Export
from gadmore_core import Detector
from gadmore_core.findings.cases import LeftOut, left_out_of, read_in_full
from gadmore_core.monitoring import Monitor


@dataclass(frozen=True, kw_only=True)
class Source:
    """A graph, its detector and the name of its verdicts, with words for them in the pages."""

    graph: Graph
    left_out: LeftOut
    title: str
    detector: Detector
    model: str
    name: str  # of the case store
    why_this_name: str
    monitor: Monitor | None = None
    snapshot: str | None = None  # the monitor's run whose window this is


def of_export(
    path: Path, nodes: Path | None, options: ReadOptions, model: str | None, name: str | None
) -> Source:
    """Without a `name`, the verdicts are those on an earlier export of the same data."""
    detector = open_detector(model)
    graph, left_out = read_in_full(path, nodes, options)
    title = graph.audit.rows[0].table if graph.audit.rows and graph.records.origin else path.name
    name, why = Export(graph, title).settle_name(name)
    return Source(
        graph=graph,
        left_out=left_out,
        title=title,
        detector=detector,
        model=name_of(model),
        name=name,
        why_this_name=why,
    )


def of_monitor(name: str, model: str | None) -> Source:
    """The window that the monitor scored last. `model` takes the place of the monitor's own."""
    folder = cases_folder(name)
    missing = UserError(
        f"no monitor named {name} has taken in any rows; run gadmore monitor FOLDER --name {name} "
        "first, or give a graph to review"
    )
    if not folder.is_dir():
        raise missing
    monitor = Monitor(folder)
    with monitor.turn():
        state, (history, nodes, _) = monitor.state(), monitor.snapshot()
        detector = open_detector(model) if model else monitor.detector()
    if history is None:
        raise missing
    graph = history.graph(nodes, state.settings.reading)
    return Source(
        graph=graph,
        left_out=left_out_of(graph, history.sheet, nodes, state.settings.reading),
        title=f"the monitor {folder.name}",
        detector=detector,
        model=name_of(model or state.settings.model),
        name=folder.name,
        why_this_name="The monitor of that name learns from them in its next run.",
        monitor=monitor,
        snapshot=state.snapshot,
    )
