"""The named sets of source and target graphs."""

from dataclasses import dataclass, field
from typing import Any

from flows.datasets.catalogue import CATALOGUE, GENERATED, Dataset


@dataclass(frozen=True)
class Suite:
    datasets: tuple[Dataset, ...]  # every graph that is not a source is a target
    settings: dict[str, Any] = field(default_factory=dict)  # changes, as method.dotted.name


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
}
