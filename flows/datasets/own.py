"""A user's folder of labelled exports, as the targets of a benchmark."""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from data_contracts.errors import UserError
from flows.datasets.catalogue import Dataset
from flows.home import home
from flows.reports.tables import MEAN
from flows.scoring.folders import GraphFiles, graphs_at

_MAX_NAME_LENGTH = 60


def datasets_at(folder: Path, reserved: Iterable[str]) -> tuple[Dataset, ...]:
    """A target for every graph in a folder, including those that will prove unreadable.

    Args:
        folder: Graphs and their labels, in the layout of batch scoring.
        reserved: Names that other graphs of the run have.
    """
    datasets, taken = [], {MEAN, *reserved}
    for files in graphs_at(folder, leave_out=[home()]):
        plain = _plain_name(files, folder)
        candidates = (plain if number == 1 else f"{plain}-{number}" for number in count(1))
        # Some file systems ignore letter case, and each graph's scores go in a file of its name.
        name = next(name for name in candidates if name.casefold() not in taken)
        taken.add(name.casefold())
        datasets.append(Dataset(name, "target", "own", files))
    if not datasets:
        raise UserError(
            f"there is no graph in {folder}; a suite holds files such as march.csv and "
            "march.labels.csv, or folders with edges.csv and labels.csv"
        )
    return tuple(datasets)


def _plain_name(files: GraphFiles, folder: Path) -> str:
    """A name that is fit for a file, an MLflow metric and a cell of a Markdown table."""
    words = re.findall(r"\w+(?:\.\w+)*", files.title or folder.name)
    return "-".join(words)[-_MAX_NAME_LENGTH:].lstrip(".-") or "graph"
