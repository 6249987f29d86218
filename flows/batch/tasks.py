"""Batch scoring's stages as Prefect tasks."""

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import pandas as pd
from prefect import task

from data_contracts.storage.atomic import copy_file
from data_contracts.storage.ranking import write_ranking
from flows.batch.outputs import result_files
from flows.cache import MODEL_FILE
from flows.gpu import gpu_turn
from flows.progress import log
from flows.reports.markdown import as_text, markdown_table
from flows.retraining.request import REGISTERED_NAMES
from flows.scoring.folders import GraphFiles
from flows.scoring.models import model_file, name_of
from flows.tasks import UNCACHED, publish_summary
from flows.tracking import GraphUse, Registry, Run
from gadmore_core.detector import Detector
from gadmore_core.findings.report import write_report
from gadmore_core.methods.registry import DEFAULT_METHOD

_TOP_ROWS = 10
_PREVIEW_ROWS = 1000


@dataclass(frozen=True)
class Model:
    name: str
    weights: Path


@dataclass(frozen=True)
class Job:
    """What is the same for every graph of one batch."""

    model: Model
    top: int | None
    options: dict[str, Any]


@task(**UNCACHED)
def fetch_model(uri: str | None, run: Run) -> Model:
    """Once, so that every graph meets the same weights even if the alias moves meanwhile."""
    if uri is None:
        champion = Registry(REGISTERED_NAMES[DEFAULT_METHOD]).champion()
        uri = champion.uri if champion else None
    if uri is None:
        log.warning("No registered version is the champion, so the bundled detector scores")
    with tempfile.TemporaryDirectory() as scratch:
        weights = model_file(uri, Path(scratch))
        Detector.load(weights)  # a bad model is one error, and not one for each graph
        model = Model(uri or name_of(None), copy_file(weights, run.folder / MODEL_FILE))
    run.log_params({"model": model.name})
    return model


@task(task_run_name="score {files.name}", **UNCACHED)
def score(files: GraphFiles, job: Job, parent: Run) -> dict[str, Any]:
    """Score one graph's `files`, and record the result in a run below `parent`."""
    with parent.child(files.name, {}) as run:
        run.log_params({"model": job.model.name, "path": files.path})
        start = perf_counter()
        digest = hashlib.sha256("".join(files.digests()).encode()).hexdigest()
        run.log_graphs(GraphUse(files.name, digest, str(files.path), "scoring"))
        graph = files.read(job.options)
        with gpu_turn():
            examination = Detector.load(job.model.weights).examine(graph)
            scores = examination.scores(job.top)

        table, page = result_files(parent.folder, files.name)
        write_ranking(table, scores)
        write_report(page, examination, scores, files.name, name_of(job.model.name))
        for path in (table, page):
            run.log_file(path)
        run.log_table("preview", _preview(scores))
        counts = {
            "nodes": graph.num_nodes,
            "edges": graph.num_edges,
            "flagged": int(scores["flagged"].sum()),
            "rings": scores["group_id"].nunique(),
        }
        run.log_metrics(counts | {"seconds/score": perf_counter() - start})
        run.describe(f"[The report]({run.link(page)})\n\n{_top_rows(scores)}")
    log.info("%s: %d of %d nodes flagged", files.name, counts["flagged"], counts["nodes"])
    return {"graph": files.name, "report": run.link(page), **counts}


@task(**UNCACHED)
def report(
    job: Job, scored: Sequence[dict[str, Any]], failures: Mapping[str, str], run: Run
) -> None:
    """Sum up the batch in `run`: the graphs that were scored, and why the others failed."""
    sections = [f"Scored by {as_text(job.model.name)}."]
    totals = {"graphs/scored": len(scored), "graphs/failed": len(failures)}
    if failures:
        causes = (f"- {as_text(name)}: {as_text(cause)}" for name, cause in failures.items())
        sections += ["**Failed**", "\n".join(causes)]
    if scored:
        counts = pd.DataFrame(scored)
        reports = counts.pop("report").map("[report]({})".format).to_numpy()
        run.log_table("graphs", counts)
        counts = counts.set_index("graph")
        totals |= counts.sum().to_dict()
        cells = counts.map("{:,}".format).rename(as_text).assign(report=reports)
        sections += ["**Scored**", markdown_table(cells, text_columns=1)]
    run.log_metrics(totals)
    publish_summary(run, "scores", "\n\n".join(sections) + "\n")


def _preview(scores: pd.DataFrame) -> pd.DataFrame:
    """The first rows, with ids as text.

    MLflow's viewer for CSV files shows the id 011461 as 11461, and a browser rounds long numbers.
    """
    return scores.head(_PREVIEW_ROWS).astype({"node_id": str})


def _top_rows(scores: pd.DataFrame) -> str:
    top = scores.head(_TOP_ROWS)
    cells = {"score": top["score"].map("{:.1f}".format), "reason": top["reason"].map(as_text)}
    table = pd.DataFrame(cells).set_axis(top["node_id"].map(as_text))
    return f"**The most suspicious nodes**\n\n{markdown_table(table, text_columns=1)}"
