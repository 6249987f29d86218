"""The flows' plots, as PNG files."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from data_contracts.graph import Array
from data_contracts.storage.atomic import atomic_file
from flows.reports.tables import METRICS

_NORMAL, _ANOMALOUS = "#2b6cb0", "#c8372d"
_MAX_COLUMNS = 7  # The paper has this many targets, and more are wrapped onto further lines.


@contextmanager
def plot_grid(
    path: Path, rows: int, columns: int, width: float = 2.7, height: float = 2.4
) -> Iterator[Any]:
    figure = Figure((max(width * columns, 6), 0.5 + height * rows), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False)
    yield axes
    for panel in axes.flat:
        panel.spines[["top", "right"]].set_visible(False)
    handles, labels = axes[0, 0].get_legend_handles_labels()
    figure.legend(
        handles, labels, loc="outside lower center", ncols=min(len(labels), 6), frameon=False
    )
    with atomic_file(path) as scratch:
        figure.savefig(scratch, format="png", dpi=100)


def plot_score_distributions(
    path: Path, scores: Mapping[str, Mapping[str, Array]], labels: Mapping[str, Array]
) -> None:
    """Figure 5. `scores` is by method and then by graph."""
    lines = math.ceil(len(labels) / _MAX_COLUMNS)
    with plot_grid(path, len(scores) * lines, math.ceil(len(labels) / lines)) as axes:
        for block, (method, by_graph) in zip(
            np.split(axes, len(scores)), scores.items(), strict=True
        ):
            for panel in block[:, 0]:
                panel.set_ylabel(f"{method}\nshare of the class")
            for panel in block.flat[len(by_graph) :]:
                panel.set_axis_off()
            for panel, (graph, values) in zip(block.flat, by_graph.items(), strict=False):
                # A few huge errors would squeeze everything else into one bar.
                values = np.minimum(values, np.quantile(values, 0.99))
                bins = np.histogram_bin_edges(values, 30)
                for name, colour, kind in (("normal", _NORMAL, 0), ("anomalous", _ANOMALOUS, 1)):
                    own = values[labels[graph] == kind]
                    shares = np.full(len(own), 1 / len(own))
                    panel.hist(own, bins, weights=shares, color=colour, alpha=0.55, label=name)
                panel.set(title=graph[-26:], xlabel="score (top 1% in the last bar)")


def plot_expert_use(path: Path, use: pd.DataFrame) -> None:
    """`use` has a row for each graph and a column for each expert."""
    with plot_grid(path, 1, 1, width=9) as ((panel,),):
        for (expert, shares), left in zip(
            use.items(), (use.cumsum(axis=1) - use).T.values, strict=True
        ):
            panel.barh(use.index, shares, left=left, label=expert)
        panel.invert_yaxis()
        panel.set(
            xlabel="share of the routing weight, by the expert's learned curvature", xlim=(0, 1)
        )


def plot_ablation(path: Path, summary: pd.DataFrame) -> None:
    """Figure 3."""
    variants, graphs = summary.groupby("method", sort=False), summary["dataset"].unique()
    with plot_grid(path, 1, 1, width=10) as ((panel,),):
        width = 0.8 / len(variants)
        for position, (variant, own) in enumerate(variants):
            x = np.arange(len(graphs)) - 0.4 + (position + 0.5) * width
            spread = own["std"] if own["seeds"].max() > 1 else None
            bars = panel.bar(x, own["mean"], width, yerr=spread, label=variant)
            panel.bar_label(bars, fmt="%.0f", fontsize=8)
        panel.set_xticks(range(len(graphs)), graphs)
        panel.set(ylabel="AUROC (%)", ylim=(0, 105))


def plot_sensitivity(path: Path, results: pd.DataFrame) -> None:
    """Figure 4. A variant is named for its setting and value, as in K-3."""
    variant = results["method"].str.partition("-")
    settings = results.assign(value=variant[2].astype(int)).groupby(variant[0])
    with plot_grid(path, len(settings), len(METRICS), width=4.5) as axes:
        for row, (setting, own) in zip(axes, settings, strict=True):
            for panel, metric in zip(row, METRICS, strict=True):
                _lines(panel, own, "value", "dataset", metric)
                panel.set(
                    xlabel=setting, ylabel=f"{metric.upper()} (%)", xticks=own["value"].unique()
                )


def plot_curvature(path: Path, results: pd.DataFrame) -> None:
    """Figure 1."""
    graphs = results.groupby("dataset", sort=False)
    with plot_grid(path, 1, len(graphs)) as (row,):
        row[0].set_ylabel("AUROC (%)")
        for panel, (graph, own) in zip(row, graphs, strict=True):
            _lines(panel, own, "curvature", "detector", "auroc")
            panel.set(title=graph, xlabel="curvature", ylim=(0, 100))


def plot_validation(path: Path, results: pd.DataFrame) -> None:
    """A row for each validation graph, with a mark for each model."""
    # Escaped, since Matplotlib reads what lies between two dollar signs as a formula.
    names = [name[-60:].replace("$", r"\$") for name in results["graph"].unique()]
    with plot_grid(path, 1, len(METRICS), width=5, height=0.6 + 0.22 * len(names)) as (row,):
        for panel, metric in zip(row, METRICS, strict=True):
            for (model, own), marker in zip(results.groupby("model"), "ox", strict=False):
                panel.plot(100 * own[metric], range(len(own)), marker, label=model, clip_on=False)
            panel.set(xlabel=f"{metric.upper()} (%)", xlim=(0, 100), ylim=(len(names), -1))
            panel.set_yticks(range(len(names)), names if panel is row[0] else [""] * len(names))
            panel.grid(axis="y", alpha=0.3)


def _lines(panel: Any, results: pd.DataFrame, x: str, series: str, metric: str) -> None:
    for name, own in results.groupby(series, sort=False):
        by_x = (100 * own[metric]).groupby(own[x])
        mean, spread = by_x.mean(), by_x.std(ddof=0)
        panel.plot(mean, marker="o", markersize=3, label=name)
        panel.fill_between(mean.index, mean - spread, mean + spread, alpha=0.2)
