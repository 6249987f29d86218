"""The Prefect flow `gadmore-study`."""

from pathlib import Path
from typing import Any

import pandas as pd
from prefect import flow

from flows.benchmark.plan import DEFAULT_SEEDS, DEFAULT_SUITE
from flows.benchmark.runner import parent_run, run_trials
from flows.study import tasks
from flows.study.plan import CURVATURE, make_study_plan

EXPERIMENT = "gadmore-study"


@flow(name="gadmore-study", flow_run_name="{suite} {study}", persist_result=False)
def run_study(
    study: str,
    suite: str = DEFAULT_SUITE,
    seeds: int = DEFAULT_SEEDS,
    settings: dict[str, Any] | None = None,
) -> Path:
    """Repeat one of the paper's studies on a suite's targets.

    Args:
        study: ablation, sensitivity or curvature.
        suite: paper, extended, demo, real, or the absolute path of a folder of labelled graphs.
        seeds: How many seeds to run, counted from 0.
        settings: Changes to the defaults, such as {"gadmore.training.epochs": 20}.

    Returns:
        The folder that holds the tables and plots.
    """
    plan = make_study_plan(study, suite, seeds, settings or {})
    with parent_run(plan, EXPERIMENT, study) as parent:
        if study == CURVATURE:
            targets = [graph for graph in parent.graphs if not graph.is_source]
            sweeps = [
                parent.submit(tasks.sweep_curvature, plan, one, seed)
                for seed in plan.seeds
                for one in targets
            ]
            results = pd.concat([sweep() for sweep in sweeps], ignore_index=True)
            tasks.report_curvature(results, parent.run)
        elif run_trials(parent):
            tasks.report_variants(study, parent.run)
    return parent.run.folder
