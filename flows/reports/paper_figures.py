"""The paper's own figures (its tables III to VI), in percent, for comparison only."""

import csv
from functools import cache
from math import nan
from pathlib import Path


def paper_figure(method: str, graph: str, metric: str) -> tuple[float, float]:
    """Its mean and standard deviation, or NaN where the paper has none."""
    row = _rows().get((method, graph))
    return (float(row[metric]), float(row[f"{metric}_std"])) if row else (nan, nan)


def has_paper_figures(method: str, graph: str) -> bool:
    return (method, graph) in _rows()


@cache
def _rows() -> dict[tuple[str, str], dict[str, str]]:
    lines = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    return {(row["method"], row["dataset"]): row for row in csv.DictReader(lines)}
