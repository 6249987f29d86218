"""A monitor's stages as Prefect tasks."""

import re
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
from prefect import task

from data_contracts.storage.atomic import copy_file
from data_contracts.storage.ranking import ALERTS, write_ranking
from data_contracts.wording import counted
from flows.gpu import gpu_turn
from flows.progress import log
from flows.reports.markdown import as_text, markdown_table
from flows.scoring.models import MLFLOW_SCHEMES, model_file
from flows.tasks import UNCACHED, publish_summary
from flows.tracking import Run
from gadmore_core.monitoring import Monitor, Outcome, Request, take_in

_TOP_ROWS, _PREVIEW_ROWS = 10, 1000


@task(task_run_name="take in the new files", **UNCACHED)
def take_in_files(store: Path, request: Request, run: Run) -> Outcome:
    """A remembered MLflow URI is resolved afresh, so that the monitor follows an alias."""
    monitor, start = Monitor(store), time.perf_counter()
    settings = monitor.state().settings.told(request.changes)
    run.log_params({"folder": request.folder, **settings.flat()})
    with tempfile.TemporaryDirectory() as scratch, gpu_turn():
        if request.changes["model"] or (settings.model or "").startswith(MLFLOW_SCHEMES):
            request = replace(request, model=model_file(settings.model, Path(scratch)))
        outcome = take_in(monitor, request)
    for problem in outcome.problems():
        log.warning("%s", problem)
    log.info("%s", outcome)
    run.log_metrics(_figures(monitor, outcome) | {"seconds": time.perf_counter() - start})
    return outcome


@task(task_run_name="deliver the alerts", **UNCACHED)
def deliver(store: Path, outcome: Outcome, output: Path | None, run: Run) -> int:
    """If MLflow or `output` fails, the alerts stay due, and the next run delivers them."""
    with Monitor(store).delivery(None, time.time()) as alerts:
        write_ranking(path := run.folder / "alerts.csv", alerts, ALERTS)
        run.log_file(path)
        if len(alerts):
            run.log_table("preview", alerts.head(_PREVIEW_ROWS))
        if len(alerts) and output:
            # Named by its first alert, so that a delivery that is repeated replaces its own file.
            copy_file(path, output / f"{store.name}-alerts-{alerts['alert_id'][0]:06}.csv")
        run.log_metrics({"alerts": len(alerts), "alerts/flagged": alerts["flagged"].sum()})
        publish_summary(run, "alerts", _summary(outcome, alerts))
    log.info("%s", counted(len(alerts), "alert"))
    return len(alerts)


def _figures(monitor: Monitor, outcome: Outcome) -> dict[str, float]:
    anomalous, reviewed = monitor.cases.precision()
    figures: dict[str, float] = {
        **{f"rows/{name}": count for name, count in outcome.rows._asdict().items()},
        **{f"window/{name}": count for name, count in outcome.size.items()},
        # MLflow refuses most punctuation in the name of a metric.
        **{"drift/" + re.sub(r"\W", "_", name)[:100]: one for name, one in outcome.drift.items()},
        "files/taken": len(outcome.files),
        "files/waiting": len(outcome.waiting),
        "warnings": len(outcome.warnings),
        "alerts/held": outcome.held,
        "alerts/reviewed": reviewed,
        "cases/open": (monitor.cases.summary()["status"] == "open").sum(),
    }
    return figures | ({"alerts/precision": anomalous / reviewed} if reviewed else {})


def _summary(outcome: Outcome, alerts: pd.DataFrame) -> str:
    sections = [as_text(outcome)]
    if problems := outcome.problems():
        sections += ["**Warnings**", "\n".join(f"- {as_text(one)}" for one in problems)]
    sections.append(f"**{counted(len(alerts), 'alert')}**")
    if len(top := alerts.head(_TOP_ROWS)):
        cells = top.set_index("node_id")[["case_id", "status", "reason"]].map(as_text)
        sections.append(markdown_table(cells.rename(as_text), text_columns=2))
    return "\n\n".join(sections) + "\n"
