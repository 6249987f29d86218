"""The numbers that an entry keeps about itself, such as its cost and its training curves."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from data_contracts.storage.tables import FIGURES
from flows.cache._entries import Entry

_FIGURES = "figures.parquet"


def write_figures(
    folder: Path, totals: Mapping[str, float], curves: Iterable[tuple[str, int, float]] = ()
) -> None:
    """Store `totals` by name, and `curves` as a name, a step from 1 and a value for each point."""
    rows = [*((name, 0, value) for name, value in totals.items()), *curves]
    FIGURES.write(folder / _FIGURES, pd.DataFrame(rows, columns=list(FIGURES.columns)))


def load_totals(entry: Entry) -> dict[str, float]:
    """The figures that describe the whole of `entry`, such as `seconds` and `peak_gib`."""
    return {name: value for name, step, value in _points(entry) if step == 0}


def load_curves(entry: Entry) -> list[tuple[str, int, float]]:
    """A name, an epoch and a value for each point of the training that made `entry`."""
    return [point for point in _points(entry) if point[1] > 0]


def _points(entry: Entry) -> Iterable[tuple[str, int, float]]:
    return zip(*FIGURES.read(entry.folder / _FIGURES).to_pydict().values(), strict=True)
