"""The files of any dataset: downloaded, converted, generated or the user's own."""

from pathlib import Path

import numpy as np

from data_contracts.storage.atomic import atomic_file, write_text
from flows.datasets.catalogue import Dataset, Export, Recipe, RemoteFile
from flows.datasets.download import download
from flows.datasets.exports import CONVERTERS
from flows.home import home
from flows.scoring.folders import GraphFiles
from gadmore_core.features import dense
from gadmore_core.scoring.practice import CommunitySettings, community_graph, inject_anomalies


def dataset_files(dataset: Dataset) -> GraphFiles:
    """The files of `dataset`, which are fetched or made first if need be."""
    name, origin = dataset.name, dataset.origin
    if isinstance(origin, RemoteFile):
        return GraphFiles(name, download(origin, home() / "downloads"))
    if isinstance(origin, Recipe):
        return GraphFiles(name, _generate(origin, home() / "generated" / f"{name}.npz"))
    if isinstance(origin, Export):
        return _convert(name, origin, home() / "generated" / name)
    return origin


def dataset_file(dataset: Dataset) -> Path:
    """The matrix file or the edge table of `dataset`."""
    return dataset_files(dataset).path


def _convert(name: str, export: Export, folder: Path) -> GraphFiles:
    """The tables are always rewritten, so that they follow the code that converts them."""
    downloads = [download(file, home() / "downloads") for file in export.files]
    paths = {}
    for role, table in CONVERTERS[name](*downloads).items():
        paths[role] = folder / f"{role}.csv"
        write_text(paths[role], table.to_csv(index=False, lineterminator="\n"))
    return GraphFiles(name, paths["edges"], paths.get("nodes"), paths["labels"])


def _generate(recipe: Recipe, path: Path) -> Path:
    """Always rewritten, which is quick; the same recipe gives the same bytes."""
    rng = np.random.default_rng(recipe.seed)
    normal = community_graph(CommunitySettings().updated(recipe.communities), rng)
    planted = inject_anomalies(normal, recipe.num_cliques, rng)
    x = dense(planted.graph.x)
    with atomic_file(path) as scratch, scratch.open("wb") as file:
        np.savez(file, x=x, edge_index=planted.graph.edge_index, y=planted.labels)
    return path
