"""The benchmark's stages as Prefect tasks. They pass paths and small records, never tensors."""

from collections.abc import Mapping, Sequence
from time import perf_counter

import numpy as np
import pandas as pd
import torch
from prefect import task

from data_contracts.errors import InvalidDataError, UnavailableError
from data_contracts.storage.atomic import copy_file
from data_contracts.storage.manifests import RunManifest
from data_contracts.wording import counted
from flows import cache
from flows.benchmark.figures import write_plots, write_tables
from flows.benchmark.plan import Plan
from flows.benchmark.records import Outcome, ReadyGraph, Trial, ValidGraph, mean_covers
from flows.benchmark.run_folder import report_files
from flows.benchmark.schedule.notes import share_file, write_share
from flows.datasets.catalogue import Dataset
from flows.datasets.files import dataset_files
from flows.progress import log, progress_bar
from flows.reports.summary import summary_markdown
from flows.reports.tables import MEAN, METRICS, by_metric_name, with_means
from flows.scoring.folders import GraphFiles
from flows.tasks import UNCACHED, publish_summary
from flows.tracking import Run
from gadmore_core.epochs import Epoch
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.evaluation.shots import draw_shots
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from gadmore_core.methods.registry import trained_as
from gadmore_core.numerics.devices import default_device

_MAX_CURVE_POINTS = 100


@task(task_run_name="download {dataset.name}", **UNCACHED)
def download(dataset: Dataset, run: Run) -> GraphFiles:
    start = perf_counter()
    files = dataset_files(dataset)
    run.log_metrics({f"seconds/download/{dataset.name}": perf_counter() - start})
    return files


@task(task_run_name="validate {dataset.name}", **UNCACHED)
def validate(dataset: Dataset, files: GraphFiles, run: Run) -> ValidGraph:
    start = perf_counter()
    pinned = cache.pin(files)
    labels = cache.cached_labels(pinned)
    counts = {name: int(count) for name, count in cache.load_totals(labels).items()}
    graph = ValidGraph(dataset, pinned, labels, files.labels_digest(), counts)
    if skipped := counts["skipped_labels"]:
        log.warning("%s: skipping %s with an unknown id", dataset.name, counted(skipped, "label"))
    run.log_metrics({f"seconds/validate/{dataset.name}": perf_counter() - start})
    run.log_params({f"graph.{dataset.name}.{key}": fact for key, fact in graph.describe().items()})
    run.log_graphs(graph.use)
    return graph


@task(task_run_name="preprocess {graph.dataset.name} for {method}", **UNCACHED)
def preprocess(plan: Plan, method: str, graph: ValidGraph, run: Run) -> ReadyGraph:
    name, start = graph.dataset.name, perf_counter()
    entry = cache.cached_preparation(graph.pinned, plan.new_method(method), graph.dataset.options)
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


@task(task_run_name="{method} seed {seed}", **UNCACHED)
def run_trial(plan: Plan, method: str, seed: int, graphs: list[ReadyGraph], parent: Run) -> Outcome:
    """Train and evaluate in one place, under a child run that lasts as long as the work."""
    targets = [graph for graph in graphs if not graph.valid.is_source]
    tags = {"method": method, "mean_covers": mean_covers(graph.valid for graph in graphs)}
    is_bundled, needs_sources = plan.is_bundled(method, seed), plan.needs_sources(method, seed)
    tags["weights"] = "bundled" if is_bundled else "trained" if needs_sources else "untrained"
    sources = [graph for graph in graphs if graph.valid.is_source and needs_sources]
    with parent.child(f"{method} seed {seed}", tags) as run:
        folder = parent.folder / method / f"seed-{seed}"
        trial = Trial(method, seed, run, folder, share_file(parent, method, seed))
        run.log_graphs(*(graph.valid.use for graph in (*sources, *targets)))
        if is_bundled:
            model = take_bundled(plan, trial)
        else:
            model = train(plan, trial, [graph.as_source for graph in sources])
        return evaluate(plan, trial, model, targets)


@task(task_run_name="take the bundled weights for {trial.method}", **UNCACHED)
def take_bundled(plan: Plan, trial: Trial) -> cache.Entry:
    _log_settings(plan, trial)
    log.info("%s, seed %d: using the bundled weights", trial.method, trial.seed)
    model = cache.cached_weights(BUNDLED_WEIGHTS)
    _log_model(trial, model)
    return model


@task(task_run_name="train {trial.method} seed {trial.seed}", **UNCACHED)
def train(plan: Plan, trial: Trial, sources: Sequence[cache.SourceEntries]) -> cache.Entry:
    method, run = plan.new_method(trained_as(trial.method)), trial.run
    _log_settings(plan, trial)
    title = f"{trial.method}, seed {trial.seed}: training on {default_device().type}"
    if sources:
        log.info(title)
    outages: list[UnavailableError] = []
    with progress_bar(title) as advance:

        def on_epoch(epoch: Epoch) -> None:
            run.check_wanted()
            is_due = (epoch.total - epoch.number) % max(1, epoch.total // _MAX_CURVE_POINTS) == 0
            try:
                if is_due and not outages:
                    run.log_metrics(epoch.figures, step=epoch.number)
            except UnavailableError as error:  # the training is worth finishing and keeping
                outages.append(error)
            advance(epoch.number, epoch.total)
            if trial.share_file:
                write_share(trial.share_file, epoch.number / epoch.total)

        model = cache.cached_model(method, trial.seed, sources, on_epoch)
    if outages:
        raise outages[0]
    if model.reused:
        log.info("%s, seed %d: the trained model is in the cache", trial.method, trial.seed)
        run.log_curves(cache.load_curves(model))
    _log_model(trial, model)
    return model


def _log_settings(plan: Plan, trial: Trial) -> None:
    request = {"method": trial.method, "seed": trial.seed, "device": default_device()}
    request["threads"] = torch.get_num_threads()
    trial.run.log_params(request | plan.new_method(trained_as(trial.method)).settings.flat())


def _log_model(trial: Trial, model: cache.Entry) -> None:
    seconds = cache.load_totals(model)["seconds"]
    trial.run.log_metrics({"seconds/train": seconds, "cached/model": model.reused})
    trial.run.log_file(copy_file(model.folder / cache.MODEL_FILE, trial.folder / cache.MODEL_FILE))


@task(task_run_name="evaluate {trial.method} seed {trial.seed}", **UNCACHED)
def evaluate(plan: Plan, trial: Trial, model: cache.Entry, targets: list[ReadyGraph]) -> Outcome:
    method = plan.new_method(trial.method)
    entries, results, few_shot = [], [], []
    figures: dict[str, float] = {}
    for target in targets:
        name = target.valid.dataset.name
        nodes, labels, *_ = cache.load_labels(target.valid.labels)
        shots = draw_shots(labels, trial.seed)
        if method.takes_shots and len(shots) == 0:
            raise InvalidDataError(
                f"{name} has one normal label, and a 10-shot method needs at least two"
            )
        entry = cache.cached_scores(method, model, target.valid.pinned, target.entry, nodes[shots])
        entries.append(entry)
        path = trial.folder / "scores" / f"{name}.parquet"
        trial.run.log_file(copy_file(entry.folder / cache.SCORES_FILE, path), "scores")

        scores = cache.load_scores(entry)[nodes]
        on_the_rest = detection_metrics(np.delete(scores, shots), np.delete(labels, shots))
        metrics = on_the_rest if method.takes_shots else detection_metrics(scores, labels)
        row = {"method": trial.method, "dataset": name, "seed": trial.seed}
        results.append(row | metrics)
        few_shot.append(row | on_the_rest)
        figures |= {f"{metric}/{name}": value for metric, value in metrics.items()}
        figures[f"seconds/score/{name}"] = cache.load_totals(entry)["seconds"]

    table, costs = pd.DataFrame(results), pd.DataFrame(map(cache.load_totals, [model, *entries]))
    cost = {
        "method": trial.method,
        "seed": trial.seed,
        "train_seconds": costs["seconds"][0],
        "score_seconds": costs["seconds"][1:].sum(),
        "peak_gib": costs["peak_gib"].max(),
    }
    figures |= {f"{metric}/mean": table[metric].mean() for metric in METRICS}
    trial.run.log_metrics(figures | {"peak_gib": cost["peak_gib"]})
    return Outcome(trial, model, targets, entries, table, pd.DataFrame(few_shot), cost)


@task(**UNCACHED)
def report(plan: Plan, outcomes: list[Outcome], run: Run) -> None:
    write_plots(run.folder, plan, outcomes)
    results = pd.concat(outcome.results for outcome in outcomes)
    publish("benchmark", write_tables(run.folder, plan), results, run)


def publish(job: str, tables: Mapping[str, str], results: pd.DataFrame, run: Run) -> None:
    """Hand a summary and the folder's files to MLflow and Prefect."""
    for path in report_files(run.folder):
        run.log_file(path)
    run.log_table("results", results)
    publish_summary(run, f"{job}-results", summary_markdown(tables, RunManifest.read(run.folder)))


def log_means(results: pd.DataFrame, run: Run) -> None:
    """Log each method's metrics over the seeds. Its mean over the graphs comes first."""
    means = by_metric_name(with_means(results, "method", "dataset"))
    run.log_metrics(dict(sorted(means.items(), key=lambda item: not item[0].endswith(f"/{MEAN}"))))
