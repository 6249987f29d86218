"""The file of any dataset, downloaded or generated."""

from pathlib import Path

import numpy as np

from data_contracts.storage.atomic import atomic_file
from flows.datasets.catalogue import Dataset, Recipe
from flows.datasets.download import download
from flows.home import home
from gadmore_core.features import dense
from gadmore_core.scoring.practice import CommunitySettings, community_graph, inject_anomalies


def dataset_file(dataset: Dataset) -> Path:
    if isinstance(dataset.origin, Recipe):
        return _generate(dataset.origin, home() / "generated" / f"{dataset.name}.npz")
    return download(dataset.origin, home() / "downloads")


def _generate(recipe: Recipe, path: Path) -> Path:
    """Always rewritten, which is quick; the same recipe gives the same bytes."""
    rng = np.random.default_rng(recipe.seed)
    normal = community_graph(CommunitySettings().updated(recipe.communities), rng)
    planted = inject_anomalies(normal, recipe.num_cliques, rng)
    x = dense(planted.graph.x)
    with atomic_file(path) as scratch, scratch.open("wb") as file:
        np.savez(file, x=x, edge_index=planted.graph.edge_index, y=planted.labels)
    return path
