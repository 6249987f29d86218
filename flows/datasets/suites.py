"""The sets of source and target graphs: the named ones, and a user's folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from data_contracts.errors import InvalidSettingError
from flows.datasets.catalogue import CATALOGUE, EXPORTS, GENERATED, Dataset


@dataclass(frozen=True)
class Suite:
    datasets: tuple[Dataset, ...]  # every graph that is not a source is a target
    settings: dict[str, Any] = field(default_factory=dict)  # changes, as method.dotted.name
    # If so, the bundled weights stand in for the training that would make them. The paper's suites
    # always train, because their purpose is to reproduce it.
    takes_bundled: bool = False


_SOURCES = tuple(dataset for dataset in CATALOGUE if dataset.role == "source")
_BASELINES = ("gcn", "gat", "bwgnn", "ghrn", "anomalydae", "cola", "tam", "unprompt", "anomalygfm")

SUITES = {
    "paper": Suite(tuple(dataset for dataset in CATALOGUE if dataset.role != "extra")),
    "extended": Suite(CATALOGUE),
    "demo": Suite(
        GENERATED,
        # A narrow model and little practice, so that the first run takes seconds.
        {
            "gadmore.model.width": 64,
            "gadmore.model.expert_width": 16,
            "gadmore-plus.num_tasks": 30,
            "gadmore-plus.router.members": 1,
            "gadmore-plus.router.steps": 300,
            "gadmore-untrained.model.width": 64,
            "gadmore-untrained.model.expert_width": 16,
            **{f"{method}.epochs": 20 for method in _BASELINES},
            "unprompt.pretraining.epochs": 5,
            "cola.rounds": 16,
            "tam.chains": 1,
            "tam.rounds": 2,
            "arc-10shot.width": 64,
            "ia-ggad.width": 64,
            "ia-ggad.codes": 64,
            "curvature.epochs": 10,
        },
    ),
    "real": Suite((*_SOURCES, *EXPORTS), takes_bundled=True),
}


def find_suite(name: str) -> Suite:
    """A named suite, or the paper's sources with a folder's graphs as targets.

    Args:
        name: A key of `SUITES`, or a folder's absolute path. A worker runs a flow in a folder of
            its own, where a relative path means nothing.
    """
    if name in SUITES:
        return SUITES[name]
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not (folder.is_absolute() and folder.is_dir()):
        raise InvalidSettingError(
            f"there is no suite or folder {name!r}; choose from {', '.join(SUITES)}, or give a "
            "folder of labelled graphs (to a deployment, by its absolute path)"
        )
    from flows.datasets.own import datasets_at  # It loads pandas, which `--help` must not.

    targets = datasets_at(folder, reserved=(source.name for source in _SOURCES))
    return Suite((*_SOURCES, *targets), takes_bundled=True)
