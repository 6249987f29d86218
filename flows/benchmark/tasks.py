"""The benchmark's stages as Prefect tasks. They pass paths and small records, never tensors."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

from prefect import task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE

from data_contracts.storage.atomic import write_text
from data_contracts.storage.manifests import RunManifest, file_digest
from data_contracts.storage.tables import RESULTS, SCORES
from flows.benchmark.plan import Plan
from flows.benchmark.records import ReadyGraph, Trial, ValidGraph
from flows.benchmark.run_folder import REPORT_FILES, RESULTS_FILE, SUMMARY_FILE
from flows.cache import cached_graph, cached_preparation, load_labels, load_prepared
from flows.datasets.catalogue import Dataset
from flows.datasets.files import dataset_file
from flows.progress import log, progress_bar
from flows.reports.summary import METRICS, summary_markdown
from flows.tracking import Run
from gadmore_core.devices import default_device
from gadmore_core.epochs import Epoch
from gadmore_core.methods.model_file import load_model, save_model
from gadmore_core.metrics import detection_metrics
from gadmore_core.ranking import ranked_scores

# Prefect's own cache pickles results and does not notice a changed file; `flows.cache` does.
_UNCACHED: dict[str, Any] = {"cache_policy": NO_CACHE, "persist_result": False}


@task(task_run_name="download {dataset.name}", **_UNCACHED)
def download(dataset: Dataset, run: Run) -> Path:
    start = perf_counter()
    path = dataset_file(dataset)
    run.log_metrics({f"seconds/download/{dataset.name}": perf_counter() - start})
    return path


@task(task_run_name="validate {dataset.name}", **_UNCACHED)
def validate(dataset: Dataset, path: Path, run: Run) -> ValidGraph:
    start = perf_counter()
    graph = ValidGraph(dataset, file_digest(path), cached_graph(path))
    run.log_metrics({f"seconds/validate/{dataset.name}": perf_counter() - start})
    run.log_params({f"graph.{dataset.name}.{key}": fact for key, fact in graph.describe().items()})
    graph.log_as_input(run)
    return graph


@task(task_run_name="preprocess {graph.dataset.name} for {method}", **_UNCACHED)
def preprocess(plan: Plan, method: str, graph: ValidGraph, run: Run) -> ReadyGraph:
    name, start = graph.dataset.name, perf_counter()
    entry = cached_preparation(graph.entry, plan.new_method(method), graph.dataset.options)
    seconds = perf_counter() - start
    run.log_metrics(
        {f"seconds/preprocess/{method}/{name}": seconds, f"cached/{method}/{name}": entry.reused}
    )
    log.info(
        "%s: %s %s",
        method,
        name,
        "from the cache" if entry.reused else f"prepared in {seconds:.1f} s",
    )
    return ReadyGraph(graph, entry)


@task(task_run_name="train {trial.method} seed {trial.seed}", **_UNCACHED)
def train(plan: Plan, trial: Trial, sources: Sequence[ReadyGraph]) -> Path:
    """Returns the model file."""
    method, run = plan.new_method(trial.method), trial.run
    device = default_device()
    run.log_params(
        {"method": trial.method, "seed": trial.seed, "device": device, **method.settings.flat()}
    )
    title = f"{trial.method}, seed {trial.seed}: training on {device.type}"
    log.info(title)
    with progress_bar(title) as advance:

        def on_epoch(epoch: Epoch) -> None:
            run.log_metrics(epoch.figures, step=epoch.number)
            advance(epoch.number, epoch.total)

        start = perf_counter()
        method.fit([load_prepared(source.entry) for source in sources], trial.seed, on_epoch)
    run.log_metrics({"seconds/train": perf_counter() - start})

    path = trial.folder / "model.safetensors"
    save_model(method, path)
    run.log_file(path)
    return path


@task(task_run_name="evaluate {trial.method} seed {trial.seed}", **_UNCACHED)
def evaluate(trial: Trial, model: Path, targets: Sequence[ReadyGraph]) -> list[dict[str, Any]]:
    """Score each target with the saved model, and only then read its labels."""
    method = load_model(model)
    rows: list[dict[str, Any]] = []
    for target in targets:
        name, start = target.valid.dataset.name, perf_counter()
        scores, parts = method.explain(load_prepared(target.entry))
        seconds = perf_counter() - start
        path = trial.folder / "scores" / f"{name}.parquet"
        SCORES.write(path, ranked_scores(scores, parts))
        trial.run.log_file(path, "scores")

        metrics = detection_metrics(scores, load_labels(target.valid.entry))
        figures = {f"{metric}/{name}": value for metric, value in metrics.items()}
        trial.run.log_metrics(figures | {f"seconds/score/{name}": seconds})
        rows.append({"method": trial.method, "dataset": name, "seed": trial.seed, **metrics})

    means = {f"{metric}/mean": fmean(row[metric] for row in rows) for metric in METRICS}
    trial.run.log_metrics(means)
    log.info(
        "%s, seed %d: mean AUROC %.1f on %s",
        *(trial.method, trial.seed, 100 * means["auroc/mean"]),
        ", ".join(row["dataset"] for row in rows),
    )
    return rows


@task(**_UNCACHED)
def report(folder: Path, run: Run) -> None:
    results = RESULTS.read(folder / RESULTS_FILE).to_pandas()
    summary = summary_markdown(results, RunManifest.read(folder))
    write_text(folder / SUMMARY_FILE, summary)
    for name in REPORT_FILES:
        run.log_file(folder / name)
    run.describe(summary)
    create_markdown_artifact(summary, key="benchmark-results")

    for method, rows in results.groupby("method"):
        by_graph = rows.groupby("dataset")[list(METRICS)].mean()
        by_graph.loc["mean"] = by_graph.mean()
        figures = by_graph.stack().items()
        run.log_metrics({f"{metric}/{method}/{graph}": value for (graph, metric), value in figures})
