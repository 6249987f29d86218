"""The detector that `--model` names."""

import tempfile
from pathlib import Path

from gadmore_core.detector import Detector

_MLFLOW_SCHEMES = ("runs:/", "models:/")


def open_detector(model: str | None) -> Detector:
    """A path, an MLflow URI, or None for the bundled detector."""
    if model is None:
        return Detector.pretrained()
    if not model.startswith(_MLFLOW_SCHEMES):
        return Detector.load(model)
    from flows.tracking import download_model

    with tempfile.TemporaryDirectory() as folder:
        return Detector.load(download_model(model, Path(folder)))
