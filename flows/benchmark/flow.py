"""The Prefect flow `gadmore`."""

from pathlib import Path
from typing import Any

import pandas as pd
from prefect import flow
from prefect.runtime import flow_run

from data_contracts.errors import DatasetUnavailableError
from data_contracts.storage.manifests import RunManifest
from data_contracts.storage.tables import RESULTS
from flows.benchmark import tasks
from flows.benchmark.plan import ALL_METHODS, DEFAULT_SEEDS, DEFAULT_SUITE, Plan, make_plan
from flows.benchmark.records import ReadyGraph, Trial, ValidGraph
from flows.benchmark.run_folder import RESULTS_FILE
from flows.code_version import code_version
from flows.home import home
from flows.progress import log
from flows.tracking import Run, start_run

EXPERIMENT = "gadmore-benchmark"


@flow(name="gadmore", persist_result=False)
def full_benchmark(
    suite: str = DEFAULT_SUITE,
    methods: str | list[str] = ALL_METHODS,
    seeds: int = DEFAULT_SEEDS,
    settings: dict[str, Any] | None = None,
) -> Path:
    """Train on a suite's source graphs, and evaluate zero-shot on its targets.

    Args:
        suite: paper, extended or demo.
        methods: Names separated by commas, or all.
        seeds: How many seeds to run, counted from 0.
        settings: Changes to the defaults, such as {"gadmore.training.epochs": 20}.

    Returns:
        The folder that holds the results, models and scores.
    """
    plan = make_plan(suite, methods, seeds, settings or {})
    code = code_version()
    tags = {f"code.{name}": version for name, version in code.items()}
    tags |= {"suite": suite, "prefect.flow_run_id": str(flow_run.id)}
    with start_run(EXPERIMENT, f"{suite} benchmark", tags) as run:
        run.log_params({"suite": suite, "methods": ",".join(plan.methods), "seeds": seeds})
        run.log_params(plan.changes)
        graphs, missing = _gather_graphs(plan, run)
        tags["mean_covers"] = ",".join(
            graph.dataset.name for graph in graphs if not graph.is_source
        )
        run.set_tag("mean_covers", tags["mean_covers"])

        folder = home() / "runs" / run.id
        RunManifest(
            run_id=run.id,
            suite=suite,
            seeds=list(plan.seeds),
            code=code,
            settings={name: plan.new_method(name).settings.flat() for name in plan.methods},
            changes=plan.changes,
            graphs={graph.dataset.name: graph.describe() for graph in graphs},
            missing=missing,
        ).write(folder)

        rows = []
        for method in plan.methods:
            ready = [tasks.preprocess(plan, method, graph, run) for graph in graphs]
            for seed in plan.seeds:
                with run.child(f"{method} seed {seed}", tags) as child:
                    trial = Trial(method, seed, child, folder / method / f"seed-{seed}")
                    rows += _run_trial(plan, trial, ready)
                # After every seed, so that an interrupted run keeps what it finished.
                RESULTS.write(folder / RESULTS_FILE, pd.DataFrame(rows))
        tasks.report(folder, run)
    return folder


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


def _run_trial(plan: Plan, trial: Trial, graphs: list[ReadyGraph]) -> list[dict[str, Any]]:
    for graph in graphs:
        graph.valid.log_as_input(trial.run)
    model = tasks.train(plan, trial, [graph for graph in graphs if graph.valid.is_source])
    return tasks.evaluate(trial, model, [graph for graph in graphs if not graph.valid.is_source])
