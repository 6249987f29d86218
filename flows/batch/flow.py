"""The Prefect flow behind `gadmore/score`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from prefect import flow
from pydantic import Field

from data_contracts.errors import InvalidDataError, UnavailableError, UserError, writing_to
from data_contracts.wording import counted, listed
from flows.batch import tasks
from flows.batch.outputs import deliver, mark_stale, output_folder
from flows.forms import JsonObject, OptionalText, Text
from flows.home import home
from flows.progress import log
from flows.scoring.folders import absolute, checked_options, graphs_at
from flows.scoring.models import MLFLOW_SCHEMES
from flows.tasks import fan_out, run_name, tracked_flow

EXPERIMENT = "gadmore-score"


@flow(name="gadmore", flow_run_name=run_name("score {path}"), persist_result=False)
def score_graphs(
    path: Text,
    nodes: OptionalText = None,
    model: OptionalText = None,
    output: OptionalText = None,
    top: Annotated[int, Field(ge=0)] | None = None,
    options: JsonObject = None,
) -> Path:
    """Score a graph, or every graph in a folder, and log the scores and the reports.

    Args:
        path: A file, a folder or a pattern of parts, as an absolute path.
        nodes: The node table of every graph that has no NAME.nodes.csv beside it.
        model: An MLflow URI or a model file. The default is the champion of gadmore, or the bundled
            detector while there is none.
        output: A folder that also receives the scores and the reports. Earlier ones of a graph
            that now fails are renamed to end in .stale.
        top: Flag this many nodes of each graph, in place of the usual rule.
        options: How to read tables, such as {"source": "payer", "peer_group": "segment"}.

    Returns:
        The folder that holds the scores and the reports.
    """
    source = absolute(path, "path")
    with tracked_flow(EXPERIMENT, f"score {path}", {}) as run, fan_out() as submit:
        given = {"path": path, "nodes": nodes, "output": output, "top": top, "options": options}
        run.log_params({name: value for name, value in given.items() if value is not None})
        table = absolute(nodes, "nodes") if nodes else None
        graphs = graphs_at(source, leave_out=(table, home() / "runs"))
        if not graphs:
            raise UserError(f"there is no graph in {source}")

        graphs = [replace(graph, nodes=graph.nodes or table) for graph in graphs]
        copies = output_folder(absolute(output, "output"), graphs) if output else None

        if model and not model.startswith(MLFLOW_SCHEMES):
            model = str(absolute(model, "model"))
        job = tasks.Job(tasks.fetch_model(model, run), top, checked_options(options))
        pending = {graph.name: submit(tasks.score, graph, job, run) for graph in graphs}
        scored, failures = _collect(pending, run.folder, copies)
        tasks.report(job, scored, failures, run)
        if failures:
            raise InvalidDataError(
                f"{len(failures)} of {counted(len(graphs), 'graph')} could not be scored: "
                f"{listed(failures)}. The first: {next(iter(failures.values()))}"
            )
    return run.folder


def _collect(
    pending: Mapping[str, Callable[[], dict[str, Any]]], run_folder: Path, output: Path | None
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """Wait for each graph. Returns the counts of those scored, and the causes of those failed."""
    scored, failures = {}, {}
    try:
        for name, result in pending.items():
            try:
                with writing_to(run_folder):
                    counts = result()
                if output:
                    deliver(name, run_folder, output)
                scored[name] = counts
            except UnavailableError:
                raise
            except Exception as error:
                failures[name] = str(error) or type(error).__name__
                log.error("Could not score %s: %s", name, failures[name])
    finally:
        if output:  # This includes the graphs that a stopped run never reached.
            mark_stale((name for name in pending if name not in scored), output)
    return list(scored.values()), failures
