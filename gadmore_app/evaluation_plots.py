"""The plots of `gadmore evaluate`, as PNG files."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from flows.reports.plots import plot_grid
from gadmore_core.evaluation.past_cases import (
    CONTROL,
    DETECTOR,
    EVIDENCE,
    LEARNING,
    REVIEW,
    Ranking,
    Review,
)

_COLOURS = {DETECTOR: "#c8372d", LEARNING: "#009e73", CONTROL: "#5a6472", EVIDENCE: "#2b6cb0"}
_PLOTTED = {"auroc": "AUROC", "auprc": "AUPRC", "precision@100": "precision in the top 100"}
_CONTROL_LINES = ("--", "-.", ":")
_CURVE_POINTS = 300


def plot_metrics(path: Path, table: pd.DataFrame) -> None:
    """A row for each ranking, with its figure and interval. `table` is `evaluation_table`'s."""
    names = table.loc[table["role"] != REVIEW, "ranking"].unique()
    with plot_grid(path, 1, len(_PLOTTED), width=3.6, height=0.6 + 0.26 * len(names)) as (row,):
        for panel, (metric, title) in zip(row, _PLOTTED.items(), strict=True):
            figures = table[table["metric"] == metric].reset_index()
            for role, own in figures.groupby("role", sort=False):
                colour = _COLOURS[str(role)]
                panel.hlines(own.index, 100 * own["low"], 100 * own["high"], colour)
                panel.plot(100 * own["value"], own.index, "o", c=colour, label=role, clip_on=False)
            panel.set(xlabel=f"{title} (%)", xlim=(0, 100), ylim=(len(names) - 0.5, -0.5))
            panel.set_yticks(range(len(names)), names if panel is row[0] else [""] * len(names))
            panel.grid(axis="y", alpha=0.3)


def plot_curves(path: Path, rankings: list[Ranking], reviews: list[Review]) -> None:
    """What reading down each ranking would find, and what the simulated reviews found."""
    shown = [ranking for ranking in rankings if ranking.role != EVIDENCE]
    controls = iter(_CONTROL_LINES)
    with plot_grid(path, 1, 2 + bool(reviews), width=4.6, height=3.4) as (panels,):
        found_panel, precision_panel = panels[:2]
        for role, name, steps in shown:
            line = next(controls) if role == CONTROL else "-"
            found = np.append(0, steps.anomalous.cumsum())
            seen = found + np.append(0, steps.normal.cumsum())
            reviewed = np.geomspace(1, seen[-1], _CURVE_POINTS)
            hits = np.interp(reviewed, seen, found)
            style = {"color": _COLOURS[role], "linestyle": line, "label": name, "clip_on": False}
            found_panel.plot(reviewed, 100 * hits / found[-1], **style)
            precision_panel.plot(reviewed, 100 * hits / reviewed, **style)
        for panel, title in ((found_panel, "recall (%)"), (precision_panel, "precision (%)")):
            panel.set(
                xscale="log", xlabel="judged nodes, from the top", ylabel=title, ylim=(0, 100)
            )
        if reviews:
            _plot_reviews(panels[2], reviews)


def _plot_reviews(panel: Axes, reviews: list[Review]) -> None:
    for (column, found), role in zip(reviews, (LEARNING, DETECTOR), strict=True):
        mean = 100 * np.append(0, found.mean(axis=0))
        panel.plot(mean, color=_COLOURS[role], label=f"by {column}", clip_on=False)
    panel.set(xlabel="simulated reviews", ylabel="found, of the most possible (%)", ylim=(0, 100))
    panel.legend(frameon=False)
