"""The studies' own stages as Prefect tasks."""

from pathlib import Path

import pandas as pd
from prefect import task

from data_contracts.storage.tables import CURVATURE, RESULTS, SUMMARY
from flows.benchmark.plan import Plan
from flows.benchmark.records import ValidGraph
from flows.benchmark.run_folder import RESULTS_FILE
from flows.benchmark.tasks import log_means, publish
from flows.cache.curvature import cached_curvature_results
from flows.progress import log
from flows.reports import plots
from flows.reports.tables import METRICS, summarised, summary_table
from flows.tasks import UNCACHED
from flows.tracking import Run
from gadmore_core.paper.curvature_study import CurvatureSettings
from gadmore_core.settings import within


@task(task_run_name="embed {graph.dataset.name} seed {seed}", **UNCACHED)
def sweep_curvature(plan: Plan, graph: ValidGraph, seed: int) -> pd.DataFrame:
    log.info("%s, seed %d: embedding at each curvature", graph.dataset.name, seed)
    settings = CurvatureSettings().updated(within("curvature", plan.changes))
    results = cached_curvature_results(graph.pinned, graph.labels, settings, seed)
    return results.assign(dataset=graph.dataset.name, seed=seed)


@task(**UNCACHED)
def report_variants(study: str, run: Run) -> None:
    folder = run.folder
    results = RESULTS.read(folder / RESULTS_FILE).to_pandas()
    if study == "ablation":
        plots.plot_ablation(folder / "ablation.png", summarised(results, "auroc"))
    else:
        plots.plot_sensitivity(folder / "sensitivity.png", results)
    publish(study, _tables(folder, results), results, run)


@task(**UNCACHED)
def report_curvature(results: pd.DataFrame, run: Run) -> None:
    folder = run.folder
    CURVATURE.write(folder / "curvature.parquet", results)
    plots.plot_curvature(folder / "curvature.png", results)
    over_detectors = results.groupby(["curvature", "dataset", "seed"], sort=False)[list(METRICS)]
    means = over_detectors.mean().reset_index()
    means["method"] = means.pop("curvature").map("curvature {:.2f}".format)
    tables = _tables(folder, means)
    titled = {f"{title}, averaged over the three detectors": text for title, text in tables.items()}
    log_means(means, run)
    publish("curvature", titled, means, run)


def _tables(folder: Path, results: pd.DataFrame) -> dict[str, str]:
    tables = {}
    for metric in METRICS:
        summary = summarised(results, metric)
        SUMMARY.write(folder / f"{metric}.parquet", summary)
        tables[metric.upper()] = summary_table(summary)
    return tables
