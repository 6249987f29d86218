"""The steps that the benchmark and the studies share. A flow calls them, and they call tasks."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from data_contracts.errors import DatasetUnavailableError
from data_contracts.storage.manifests import RunManifest
from data_contracts.storage.tables import COSTS, RESULTS
from flows.benchmark import tasks
from flows.benchmark.plan import Plan
from flows.benchmark.records import Outcome, ReadyGraph, Trial, ValidGraph
from flows.benchmark.run_folder import COSTS_FILE, FEW_SHOT_FILE, RESULTS_FILE, MethodsFailedError
from flows.code_version import code_version
from flows.home import home
from flows.progress import log
from flows.tracking import Run, start_run
from gadmore_core.paper_options import PaperOptions


@dataclass(frozen=True)
class ParentRun:
    """A parent run in MLflow, with its graphs and its folder."""

    plan: Plan
    run: Run
    tags: dict[str, str]
    graphs: list[ValidGraph]
    folder: Path


@contextmanager
def parent_run(plan: Plan, experiment: str, title: str, flow_run_id: str) -> Iterator[ParentRun]:
    """The run fails at its end if any method did, once the others have been reported."""
    code = code_version()
    tags = {f"code.{name}": version for name, version in code.items()}
    tags |= {"suite": plan.suite, "prefect.flow_run_id": flow_run_id}
    with start_run(experiment, f"{plan.suite} {title}", tags) as run:
        request = {"suite": plan.suite, "methods": ",".join(plan.methods), "seeds": len(plan.seeds)}
        run.log_params(request | plan.changes)
        graphs, missing = _gather_graphs(plan, run)
        tags["mean_covers"] = ",".join(
            graph.dataset.name for graph in graphs if not graph.is_source
        )
        run.set_tag("mean_covers", tags["mean_covers"])

        folder = home() / "runs" / run.id
        RunManifest(
            run_id=run.id,
            suite=plan.suite,
            seeds=list(plan.seeds),
            code=code,
            settings={name: plan.new_method(name).settings.flat() for name in plan.methods},
            changes=plan.changes,
            graphs={graph.dataset.name: graph.describe() for graph in graphs},
            missing=missing,
        ).write(folder)
        yield ParentRun(plan, run, tags, graphs, folder)
        if failures := RunManifest.read(folder).failures:
            run.set_tag("failed_methods", ",".join(failures))
            raise MethodsFailedError(failures, folder)


def run_trials(parent: ParentRun) -> list[Outcome]:
    """Every method with every seed. One that fails is noted, and its later seeds are skipped."""
    plan, folder = parent.plan, parent.folder
    outcomes: list[Outcome] = []
    prepared: dict[str, list[ReadyGraph]] = {}
    for method in plan.methods:
        try:
            recipe = json.dumps(plan.new_method(method).recipe(PaperOptions()), sort_keys=True)
            if recipe not in prepared:
                graphs = parent.graphs
                prepared[recipe] = [
                    tasks.preprocess(plan, method, one, parent.run) for one in graphs
                ]
            for seed in plan.seeds:
                with parent.run.child(f"{method} seed {seed}", parent.tags) as child:
                    trial = Trial(method, seed, child, folder / method / f"seed-{seed}")
                    outcomes.append(_run_trial(plan, trial, prepared[recipe]))
                # After every seed, so that an interrupted run keeps what it finished.
                _write_results(folder, outcomes)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            log.error("%s failed with %s", method, cause)
            manifest = RunManifest.read(folder)
            replace(manifest, failures=manifest.failures | {method: cause}).write(folder)
    return outcomes


def _write_results(folder: Path, outcomes: list[Outcome]) -> None:
    RESULTS.write(folder / RESULTS_FILE, pd.concat(outcome.results for outcome in outcomes))
    RESULTS.write(folder / FEW_SHOT_FILE, pd.concat(outcome.few_shot for outcome in outcomes))
    COSTS.write(folder / COSTS_FILE, pd.DataFrame(outcome.cost for outcome in outcomes))


def _gather_graphs(plan: Plan, run: Run) -> tuple[list[ValidGraph], dict[str, str]]:
    """The graphs that could be had, and why each other target could not."""
    graphs, missing = [], {}
    for dataset in plan.datasets:
        try:
            graphs.append(tasks.validate(dataset, tasks.download(dataset, run), run))
        except DatasetUnavailableError as error:
            if dataset.role == "source":
                raise DatasetUnavailableError(
                    f"training needs the source graph {dataset.name}, but {error}"
                ) from None
            missing[dataset.name] = str(error)
            log.warning("Leaving out the target %s: %s", dataset.name, error)
    if missing:
        run.set_tag("missing_targets", ",".join(missing))
    if all(graph.is_source for graph in graphs):
        raise DatasetUnavailableError(
            f"there is nothing to evaluate on: none of {', '.join(missing)} is available"
        )
    return graphs, missing


def _run_trial(plan: Plan, trial: Trial, graphs: list[ReadyGraph]) -> Outcome:
    for graph in graphs:
        graph.valid.log_as_input(trial.run)
    model = tasks.train(plan, trial, [graph for graph in graphs if graph.valid.is_source])
    return tasks.evaluate(
        plan, trial, model, [graph for graph in graphs if not graph.valid.is_source]
    )
