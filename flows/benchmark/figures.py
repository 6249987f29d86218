"""The benchmark's tables and plots, written into its folder."""

from pathlib import Path

import pandas as pd

from data_contracts.storage.tables import COSTS, RESULTS, SUMMARY
from flows.benchmark.plan import Plan
from flows.benchmark.records import Outcome
from flows.benchmark.run_folder import COSTS_FILE, FEW_SHOT_FILE, RESULTS_FILE
from flows.cache import load_labels, load_prepared, load_scores, restore
from flows.reports.plots import plot_expert_use, plot_score_distributions
from flows.reports.tables import METRICS, costs_table, summarised, summary_table
from gadmore_core.methods.gadmore import GadMore

_NUMERALS = {3: "III", 4: "IV", 5: "V", 6: "VI"}
_PLOTTED = ("gadmore", "gadmore-plus")


def write_tables(folder: Path, plan: Plan) -> dict[str, str]:
    """Returns each as Markdown, by title."""
    results, few_shot = (
        RESULTS.read(folder / name).to_pandas() for name in (RESULTS_FILE, FEW_SHOT_FILE)
    )
    with_shots = [name for name in plan.methods if plan.new_method(name).takes_shots]
    comparisons = (
        (3, "zero-shot", results[~results["method"].isin(with_shots)]),
        (5, "on all nodes but the ten shots", few_shot if with_shots else few_shot[:0]),
    )
    is_own = any(dataset.labels == "own" for dataset in plan.datasets)
    tables = {}
    for first, subject, rows in comparisons:
        for number, metric in enumerate(METRICS if len(rows) else (), start=first):
            summary = summarised(rows, metric, beside_paper=not is_own)
            SUMMARY.write(folder / f"table-{number}.parquet", summary)
            tables[f"Table {_NUMERALS[number]}: {metric.upper()}, {subject}"] = summary_table(
                summary
            )
    return tables | {"Cost of one seed": costs_table(COSTS.read(folder / COSTS_FILE).to_pandas())}


def write_plots(folder: Path, plan: Plan, outcomes: list[Outcome]) -> None:
    """Plot the first seed's scores of the labelled nodes, and its use of the experts."""
    firsts = {outcome.trial.method: outcome for outcome in outcomes if outcome.trial.seed == 0}
    plotted = [firsts[name] for name in _PLOTTED if name in firsts] or outcomes[:1]
    targets = {target.valid.dataset.name: target for target in plotted[0].targets}
    known = {name: load_labels(target.valid.labels) for name, target in targets.items()}
    scores = {
        outcome.trial.method: {
            name: load_scores(entry)[known[name].nodes]
            for name, entry in zip(targets, outcome.scores, strict=True)
        }
        for outcome in plotted
    }
    labels = {name: own.labels for name, own in known.items()}
    plot_score_distributions(folder / "score-distributions.png", scores, labels)

    method = plan.new_method(plotted[0].trial.method)
    if isinstance(method, GadMore) and not method.settings.model.attention_scorer:
        restore(method, plotted[0].model)
        use = {name: method.expert_use(load_prepared(one.entry)) for name, one in targets.items()}
        experts = [f"{curvature.item():+.2f}" for curvature in method.network.curvatures]
        plot_expert_use(folder / "expert-use.png", pd.DataFrame(use, experts).T)
