"""One graph's results in the curvature study, for one seed."""

from pathlib import Path

import pandas as pd

from data_contracts.storage.tables import CURVATURE
from flows.cache._entries import Entry, cached
from flows.cache._graphs import PinnedGraph, load_labels
from flows.gpu import gpu_turn
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.paper import curvature_study

_RESULTS = "results.parquet"


def cached_curvature_results(
    graph: PinnedGraph, labels: Entry, settings: curvature_study.CurvatureSettings, seed: int
) -> pd.DataFrame:
    """A row for each detector and curvature, judged on the labelled nodes.

    Args:
        graph: The graph to embed.
        labels: Its entry from `cached_labels`.
        settings: The study's settings.
        seed: The seed of the embeddings and the detectors.
    """

    @gpu_turn()
    def build(folder: Path) -> None:
        matrices = AnalysedGraph(graph.read()).as_matrices()
        autoencoder, rows = curvature_study.CurvedAutoencoder(matrices, settings), []
        known = load_labels(labels)
        for curvature in curvature_study.CURVATURES:
            points = autoencoder.embedding(curvature, seed)
            for detector, scores in curvature_study.detector_scores(points, settings, seed).items():
                metrics = detection_metrics(scores[known.nodes], known.labels)
                rows.append({"detector": detector, "curvature": curvature, **metrics})
        CURVATURE.write(folder / _RESULTS, pd.DataFrame(rows))

    recipe = {
        "graph": graph.recipe,
        "labels": labels.folder.name,
        "settings": settings.flat(),
        "seed": seed,
    }
    entry = cached("curvature", recipe, build)
    return CURVATURE.read(entry.folder / _RESULTS).to_pandas()
