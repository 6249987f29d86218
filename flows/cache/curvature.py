"""One graph's results in the curvature study, for one seed."""

from pathlib import Path

import pandas as pd

from data_contracts.storage.tables import CURVATURE
from flows.cache._code import code_digest
from flows.cache._entries import Entry, cached
from flows.cache._graphs import load_graph, load_labels
from flows.gpu import gpu_turn
from flows.home import home
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.paper import curvature_study

_RESULTS = "results.parquet"


def cached_curvature_results(
    validated: Entry, settings: curvature_study.CurvatureSettings, seed: int
) -> pd.DataFrame:
    @gpu_turn()
    def build(folder: Path) -> None:
        autoencoder, rows = curvature_study.CurvedAutoencoder(load_graph(validated), settings), []
        labels = load_labels(validated)
        for curvature in curvature_study.CURVATURES:
            points = autoencoder.embedding(curvature, seed)
            for detector, scores in curvature_study.detector_scores(points, settings, seed).items():
                metrics = detection_metrics(scores, labels)
                rows.append({"detector": detector, "curvature": curvature, **metrics})
        CURVATURE.write(folder / _RESULTS, pd.DataFrame(rows))

    recipe = {
        "graph": validated.folder.name,
        "settings": settings.flat(),
        "seed": seed,
        "code": code_digest(curvature_study.__name__),
        "format": CURVATURE.format.stamp,
    }
    entry = cached(home() / "cache" / "curvature", recipe, build)
    return CURVATURE.read(entry.folder / _RESULTS).to_pandas()
