"""The named sets of source and target graphs."""

from dataclasses import dataclass, field
from typing import Any

from flows.datasets.catalogue import CATALOGUE, GENERATED, Dataset


@dataclass(frozen=True)
class Suite:
    datasets: tuple[Dataset, ...]  # every graph that is not a source is a target
    settings: dict[str, Any] = field(default_factory=dict)  # changes, as method.dotted.name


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
        },
    ),
}
