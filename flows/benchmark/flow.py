"""The Prefect flow `gadmore`."""

from pathlib import Path

from prefect import flow

from flows.benchmark import tasks
from flows.benchmark.plan import ALL_METHODS, DEFAULT_SEEDS, DEFAULT_SUITE, make_plan
from flows.benchmark.runner import parent_run, run_trials
from flows.forms import JsonObject, Methods, SuiteOrFolder
from flows.tasks import run_name

EXPERIMENT = "gadmore-benchmark"


@flow(name="gadmore", flow_run_name=run_name("{suite} benchmark"), persist_result=False)
def full_benchmark(
    suite: SuiteOrFolder = DEFAULT_SUITE,
    methods: Methods = ALL_METHODS,
    seeds: int = DEFAULT_SEEDS,
    settings: JsonObject = None,
) -> Path:
    """Train on a suite's source graphs, and evaluate zero-shot on its targets.

    Args:
        suite: paper, extended, demo, real, or the absolute path of a folder of labelled graphs.
            All but demo download graphs. The defaults can take hours, so try demo first.
        methods: all, or names separated by commas. The list offers every name.
        seeds: How many seeds to run, counted from 0.
        settings: Changes to the defaults, such as {"gadmore.training.epochs": 20}.

    Returns:
        The folder that holds the results, models and scores.
    """
    plan = make_plan(suite, methods, seeds, settings or {})
    with parent_run(plan, EXPERIMENT, "benchmark") as parent:
        if outcomes := run_trials(parent):
            tasks.report(plan, outcomes, parent.run)
    return parent.run.folder
