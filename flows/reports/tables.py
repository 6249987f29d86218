"""Results summarised over seeds, beside the paper's figures: its tables III to VI."""

from statistics import fmean

import numpy as np
import pandas as pd

from flows.reports.markdown import markdown_table
from flows.reports.paper_figures import paper_figure

METRICS = ("auroc", "auprc")
MEAN = "mean"


def summarised(results: pd.DataFrame, metric: str, *, beside_paper: bool = True) -> pd.DataFrame:
    """A row for each method and graph, and for the mean over the graphs, in percent.

    Args:
        results: A row for each method, graph and seed.
        metric: One of `METRICS`.
        beside_paper: False for a user's graphs, which may only share a name with the paper's.
    """
    rows = []
    for method, own in results.groupby("method", sort=False):
        graphs = list(own["dataset"].unique())
        by_seed = 100 * own.pivot(index="seed", columns="dataset", values=metric)[graphs]
        by_seed[MEAN] = by_seed.mean(axis=1)
        paper = {
            graph: paper_figure(str(method), graph, metric) if beside_paper else (np.nan, np.nan)
            for graph in graphs
        }
        paper[MEAN] = (fmean(mean for mean, _ in paper.values()), np.nan)
        rows += [
            (method, graph, len(values), values.mean(), values.std(ddof=0), *paper[graph])
            for graph, values in by_seed.items()
        ]
    columns = ["method", "dataset", "seeds", "mean", "std", "paper_mean", "paper_std"]
    return pd.DataFrame(rows, columns=columns)


def with_means(results: pd.DataFrame, subject: str, group: str) -> pd.DataFrame:
    """Each subject's metrics in each group, and in `MEAN`, where all groups weigh the same."""
    by_group = results.groupby([subject, group])[list(METRICS)].mean()
    overall = by_group.groupby(subject).mean().assign(**{group: MEAN}).set_index(group, append=True)
    return pd.concat([by_group, overall])


def by_metric_name(means: pd.DataFrame) -> dict[str, float]:
    """As `metric/subject/group`."""
    return {
        f"{metric}/{name}/{group}": value for (name, group, metric), value in means.stack().items()
    }


def summary_table(summary: pd.DataFrame) -> str:
    """Markdown, with a method in each row and the paper's figure in brackets."""

    def cell(row: pd.Series) -> str:
        spread = f" ± {row['std']:.1f}" if row["seeds"] > 1 else ""
        paper = "" if np.isnan(row["paper_mean"]) else f" ({row['paper_mean']:.1f})"
        return f"{row['mean']:.1f}{spread}{paper}"

    cells = summary.assign(cell=summary.apply(cell, axis=1)).set_index(["method", "dataset"])[
        "cell"
    ]
    wide = cells.unstack().loc[summary["method"].unique(), summary["dataset"].unique()]
    return markdown_table(wide.rename(columns={MEAN: f"mean of {wide.shape[1] - 1}"}))


def costs_table(costs: pd.DataFrame) -> str:
    own = costs.groupby("method", sort=False)
    return markdown_table(
        pd.DataFrame(
            {
                "training": own["train_seconds"].mean().map("{:,.0f} s".format),
                "scoring": own["score_seconds"].mean().map("{:,.1f} s".format),
                "peak memory": own["peak_gib"].max().map("{:.1f} GiB".format),
            }
        )
    )
