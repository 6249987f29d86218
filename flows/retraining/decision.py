"""Whether a new model becomes the champion."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from flows.reports.tables import MEAN, with_means
from flows.tracking import Version

CANDIDATE, CHAMPION = "candidate", "champion"

# Tags of a version.
DECISION_TAG, REPLACED_TAG = "decision", "replaced_version"
WEIGHTS_TAG, TRAINED_ON_TAG = "weights_sha256", "trained_on_shapes"


@dataclass(frozen=True)
class Decision:
    outcome: Literal["promoted", "rejected", "unchanged", "skipped"]
    reason: str

    def __str__(self) -> str:
        return f"{self.outcome.capitalize()}: {self.reason}."


def means_of(results: pd.DataFrame) -> pd.DataFrame:
    """By model and set. In `mean`, a user's few graphs weigh as much as the many generated ones."""
    return with_means(results, "model", "set")


def decide(
    means: pd.DataFrame, champion: Version | None, weights: str, *, rolled_back: bool
) -> Decision:
    if champion and champion.tags.get(WEIGHTS_TAG) == weights:
        return Decision(
            "unchanged", f"training gave the weights of version {champion.number} again"
        )
    if rolled_back:
        return Decision(
            "rejected", "these weights were rolled back, and only rollback restores them"
        )
    own = means.loc[(CANDIDATE, MEAN), "auroc"]
    figure = f"its validation AUROC is {100 * own:.2f}"
    if champion is None:
        return Decision("promoted", f"{figure}, and there was no champion")
    held = means.loc[(CHAMPION, MEAN), "auroc"]
    reason = f"{figure}, against {100 * held:.2f} for version {champion.number}"
    return Decision("promoted" if own >= held else "rejected", reason)
