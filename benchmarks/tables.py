"""Figures as Markdown tables."""

from collections.abc import Iterable

import pandas as pd

from data_contracts.graph import Array
from gadmore_core.evaluation.metrics import detection_metrics


def by_node(ranking: pd.DataFrame) -> Array:
    return ranking.sort_values("node_id")["score"].to_numpy()


def percent(scores: Array, labels: Array) -> dict[str, float]:
    return {name: 100 * value for name, value in detection_metrics(scores, labels).items()}


def print_table(cells: Iterable[tuple[str, str, float]], *, mean: bool = False) -> None:
    """From `(row, column, value)`, averaging the values that fall in one cell."""
    table = pd.DataFrame(cells).pivot_table(index=0, columns=1, values=2, sort=False)
    if mean:
        table["mean"] = table.mean(axis=1)
    print_header("", *table.columns)
    for title, values in table.iterrows():
        print_row(title, *(f"{value:.1f}" for value in values))


def print_header(first: str, *others: str) -> None:
    print()
    print_row(first, *others)
    print_row("---", *["---:"] * len(others))


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
