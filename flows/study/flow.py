"""The Prefect flow `gadmore-study`."""

from pathlib import Path
from typing import Any

import pandas as pd
from prefect import flow
from prefect.runtime import flow_run

from flows.benchmark.plan import DEFAULT_SEEDS, DEFAULT_SUITE
from flows.benchmark.runner import parent_run, run_trials
from flows.study import tasks
from flows.study.plan import CURVATURE, make_study_plan

EXPERIMENT = "gadmore-study"


@flow(name="gadmore-study", persist_result=False)
def run_study(
    study: str,
    suite: str = DEFAULT_SUITE,
    seeds: int = DEFAULT_SEEDS,
    settings: dict[str, Any] | None = None,
) -> Path:
    """Repeat one of the paper's studies on a suite's targets.

    Args:
        study: ablation, sensitivity or curvature.
        suite: paper, extended or demo.
        seeds: How many seeds to run, counted from 0.
        settings: Changes to the defaults, such as {"gadmore.training.epochs": 20}.

    Returns:
        The folder that holds the tables and plots.
    """
    plan = make_study_plan(study, suite, seeds, settings or {})
    with parent_run(plan, EXPERIMENT, study, str(flow_run.id)) as parent:
        if study == CURVATURE:
            targets = [graph for graph in parent.graphs if not graph.is_source]
            sweeps = [
                tasks.sweep_curvature(plan, one, seed) for seed in plan.seeds for one in targets
            ]
            tasks.report_curvature(pd.concat(sweeps, ignore_index=True), parent.folder, parent.run)
        elif run_trials(parent):
            tasks.report_variants(study, parent.folder, parent.run)
    return parent.folder
