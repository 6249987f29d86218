"""The steps that the benchmark and the studies share. A flow calls them, and they call tasks."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path

import pandas as pd

from data_contracts.errors import (
    DatasetUnavailableError,
    InvalidDataError,
    InvalidSettingError,
    UnavailableError,
    writing_to,
)
from data_contracts.storage.manifests import RunManifest
from data_contracts.storage.tables import COSTS, RESULTS
from data_contracts.wording import listed, printable
from flows.benchmark import tasks
from flows.benchmark.plan import Plan
from flows.benchmark.records import Outcome, ReadyGraph, ValidGraph, mean_covers
from flows.benchmark.run_folder import COSTS_FILE, FEW_SHOT_FILE, RESULTS_FILE, MethodsFailedError
from flows.benchmark.schedule.notes import taking_notes
from flows.benchmark.schedule.order import as_finished
from flows.benchmark.schedule.progress import shown_progress
from flows.benchmark.schedule.tasks import workers_for
from flows.benchmark.schedule.workload import Workload, expected_seconds
from flows.cache import preparation_recipe
from flows.code_version import code_version
from flows.datasets.catalogue import Dataset
from flows.progress import log
from flows.tasks import Submit, tracked_flow
from flows.tracking import Run


@dataclass(frozen=True)
class ParentRun:
    """A parent run in MLflow, with its graphs and the way to its workers."""

    plan: Plan
    run: Run
    for_timings: Run  # the same, but its metrics are listed after the results
    graphs: list[ValidGraph]
    submit: Submit


@contextmanager
def parent_run(plan: Plan, experiment: str, title: str) -> Iterator[ParentRun]:
    """The run fails at its end if any method did, once the others have been reported."""
    with (
        tracked_flow(experiment, f"{plan.title} {title}", {"suite": plan.suite}) as run,
        taking_notes(run) as for_timings,
        workers_for(plan) as submit,
    ):
        request = {"suite": plan.suite, "methods": ",".join(plan.methods), "seeds": len(plan.seeds)}
        run.log_params(request | plan.changes)
        graphs, missing = _gather_graphs(plan, for_timings)
        run.set_tag("mean_covers", mean_covers(graphs))
        RunManifest(
            run_id=run.id,
            suite=plan.suite,
            seeds=list(plan.seeds),
            code=code_version(),
            settings={name: plan.new_method(name).settings.flat() for name in plan.methods},
            changes=plan.changes,
            graphs={graph.dataset.name: graph.describe() for graph in graphs},
            missing=missing,
            bundled=[name for name in plan.methods if plan.is_bundled(name, 0)],
        ).write(run.folder)
        yield ParentRun(plan, run, for_timings, graphs, submit)
        if failures := RunManifest.read(run.folder).failures:
            run.set_tag("failed_methods", ",".join(failures))
            raise MethodsFailedError(failures, run.folder)


def run_trials(parent: ParentRun) -> list[Outcome]:
    """Every method with every seed. One that fails is noted, and its later seeds are left out."""
    plan, run, expected = parent.plan, parent.run, expected_seconds(parent.plan)
    trials = _start_trials(parent, expected)
    outcomes: dict[str, list[Outcome]] = {method: [] for method in trials}
    started = {trial: seconds for trial, seconds in expected.items() if trial[0] in trials}
    with shown_progress(run, started) as end:
        for method, seed in as_finished(trials):
            own = outcomes[method]
            if len(own) < seed:  # An earlier seed failed.
                continue
            with _noting_failure(method, run.folder):
                own.append(trials[method][seed]())
                # After every seed, so that an interrupted run keeps what it finished.
                _write_results(run.folder, list(chain(*outcomes.values())))
                results = own[-1].results
                mean, covered = 100 * results["auroc"].mean(), ", ".join(results["dataset"])
                log.info("%s, seed %d: mean AUROC %.1f on %s", method, seed, mean, covered)
            has_failed = len(own) == seed
            if own and (has_failed or len(own) == len(plan.seeds)):
                tasks.log_means(pd.concat(outcome.results for outcome in own), run)
            end(*((method, one) for one in (plan.seeds[seed:] if has_failed else [seed])))
    return list(chain(*outcomes.values()))


def source_graph(dataset: Dataset, run: Run) -> ValidGraph:
    try:
        return tasks.validate(dataset, tasks.download(dataset, run), run)
    except DatasetUnavailableError as error:
        raise DatasetUnavailableError(
            f"training needs the source graph {dataset.name}, but {error}"
        ) from None


def _start_trials(parent: ParentRun, expected: Workload) -> dict[str, list[Callable[[], Outcome]]]:
    """Each method's seeds. The longest are sent first, so that the workers finish together."""
    plan, graphs = parent.plan, {}
    for method, prepared in _start_preparing(parent).items():
        with _noting_failure(method, parent.run.folder):
            graphs[method] = [graph() for graph in prepared]
    sent = {
        (method, seed): parent.submit(
            tasks.run_trial, plan, method, seed, graphs[method], parent.run
        )
        for method, seed in sorted(expected, key=lambda trial: -expected[trial])
        if method in graphs
    }
    return {method: [sent[method, seed] for seed in plan.seeds] for method in graphs}


def _start_preparing(parent: ParentRun) -> dict[str, list[Callable[[], ReadyGraph]]]:
    """Each method's graphs. Methods that prepare them in the same way share the tasks."""
    plan = parent.plan
    by_method: dict[str, list[Callable[[], ReadyGraph]]] = {name: [] for name in plan.methods}
    started: dict[str, Callable[[], ReadyGraph]] = {}
    for name in plan.methods:
        method, trains = plan.new_method(name), _trains(plan, name)
        for graph in (graph for graph in parent.graphs if trains or not graph.is_source):
            recipe = preparation_recipe(method, graph.dataset.options)
            key = json.dumps([graph.dataset.name, recipe], sort_keys=True)
            if key not in started:
                started[key] = cache(
                    parent.submit(tasks.preprocess, plan, name, graph, parent.for_timings)
                )
            by_method[name].append(started[key])
    return by_method


def _trains(plan: Plan, method: str) -> bool:
    return any(plan.needs_sources(method, seed) for seed in plan.seeds)


@contextmanager
def _noting_failure(method: str, folder: Path) -> Iterator[None]:
    try:
        with writing_to(folder):
            yield
    except UnavailableError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        log.error("%s failed with %s", method, cause)
        manifest = RunManifest.read(folder)
        replace(manifest, failures=manifest.failures | {method: cause}).write(folder)


def _write_results(folder: Path, outcomes: list[Outcome]) -> None:
    RESULTS.write(folder / RESULTS_FILE, pd.concat(outcome.results for outcome in outcomes))
    RESULTS.write(folder / FEW_SHOT_FILE, pd.concat(outcome.few_shot for outcome in outcomes))
    COSTS.write(folder / COSTS_FILE, pd.DataFrame(outcome.cost for outcome in outcomes))


def _gather_graphs(plan: Plan, run: Run) -> tuple[list[ValidGraph], dict[str, str]]:
    """The graphs that could be had, and why each other target could not."""
    graphs, missing = _sources(plan, run), {}
    for dataset in (dataset for dataset in plan.datasets if dataset.role != "source"):
        try:
            graphs.append(tasks.validate(dataset, tasks.download(dataset, run), run))
        except (DatasetUnavailableError, InvalidDataError, InvalidSettingError) as error:
            missing[dataset.name] = str(error)
            log.warning("Leaving out the target %s: %s", dataset.name, printable(str(error)))
    if missing:
        run.set_tag("missing_targets", ",".join(missing))
    if all(graph.is_source for graph in graphs):
        raise DatasetUnavailableError(
            f"there is nothing to evaluate on: none of {listed(missing)} is available and usable"
        )
    return graphs, missing


def _sources(plan: Plan, run: Run) -> list[ValidGraph]:
    """The source graphs, which are fetched only if some method trains on them."""
    if not any(_trains(plan, method) for method in plan.methods):
        return []
    try:
        return [source_graph(one, run) for one in plan.datasets if one.role == "source"]
    except DatasetUnavailableError as error:
        if not plan.contents.takes_bundled:
            raise
        raise DatasetUnavailableError(
            f"{error}. A benchmark with --methods gadmore-plus,row-count,degree --seeds 1 needs no "
            "source graph, because it uses the bundled detector"
        ) from None
