"""Whether a new model becomes the champion."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from flows.reports.tables import MEAN, with_means
from flows.tracking import Registry, Version

CANDIDATE, CHAMPION = "candidate", "champion"

# Tags of a version.
DECISION_TAG, REPLACED_TAG = "decision", "replaced_version"
WEIGHTS_TAG, TRAINED_ON_TAG = "weights_sha256", "trained_on_shapes"
BUNDLED_TAG = "bundled"

# A tag of the registered model, with the digest of the last decision's data and settings.
LAST_INPUTS_TAG = "last_inputs"

_MAX_TAGGED_SHAPES = 400  # a tag holds 8,000 characters


@dataclass(frozen=True)
class Decision:
    outcome: Literal["promoted", "rejected", "unchanged", "skipped"]
    reason: str

    def __str__(self) -> str:
        return f"{self.outcome.capitalize()}: {self.reason}."


def version_tags(weights: str, method: str, shapes: Collection[str]) -> dict[str, str]:
    """A new version's tags, from the digest of its weights and its training graphs' shapes."""
    trained_on = " ".join(sorted(shapes)[:_MAX_TAGGED_SHAPES])
    return {WEIGHTS_TAG: weights, "method": method, TRAINED_ON_TAG: trained_on}


def version_with(registry: Registry, weights: str) -> Version | None:
    """The version whose weights have this digest, if there is one."""
    return next((one for one in registry.versions() if one.tags.get(WEIGHTS_TAG) == weights), None)


def means_of(results: pd.DataFrame) -> pd.DataFrame:
    """By model and set. In `mean`, a user's few graphs weigh as much as the many generated ones."""
    return with_means(results, "model", "set")


def decide(
    means: pd.DataFrame, champion: Version | None, weights: str, *, rolled_back: bool
) -> Decision:
    """Compare a new model with the champion.

    Args:
        means: Both models' mean figures on the validation graphs.
        champion: The version in service, if there is one.
        weights: The digest of the new model's file.
        rolled_back: Whether a user has rolled these weights back before.
    """
    if champion and champion.tags.get(WEIGHTS_TAG) == weights:
        return Decision("unchanged", f"training gave the same weights as {_named(champion)}")
    if rolled_back:
        return Decision(
            "rejected", "these weights were rolled back, and only rollback restores them"
        )
    own = means.loc[(CANDIDATE, MEAN), "auroc"]
    figure = f"its validation AUROC is {100 * own:.2f}"
    if champion is None:
        return Decision("promoted", f"{figure}, and there was no champion")
    held = means.loc[(CHAMPION, MEAN), "auroc"]
    reason = f"{figure}, against {100 * held:.2f} for {_named(champion)}"
    return Decision("promoted" if own >= held else "rejected", reason)


def _named(version: Version) -> str:
    origin = ", the bundled detector" if BUNDLED_TAG in version.tags else ""
    return f"version {version.number}{origin}"
