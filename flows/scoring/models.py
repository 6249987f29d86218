"""The detector that `--model` names."""

import tempfile
from pathlib import Path

from gadmore_core.detector import Detector
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS

MLFLOW_SCHEMES = ("runs:/", "models:/")


def open_detector(model: str | None) -> Detector:
    """Open a model file or an MLflow URI. With None, open the bundled detector."""
    with tempfile.TemporaryDirectory() as scratch:
        return Detector.load(model_file(model, Path(scratch)))


def name_of(model: str | None) -> str:
    """What a page calls the model. A file goes without its folders, since pages are passed on."""
    if model is None:
        return "the bundled detector"
    return model if model.startswith(MLFLOW_SCHEMES) else Path(model).name


def model_file(model: str | None, scratch: Path) -> Path:
    """Of a path, an MLflow URI, or None for the bundled detector."""
    if model is None:
        return BUNDLED_WEIGHTS
    if not model.startswith(MLFLOW_SCHEMES):
        return Path(model)
    from flows.tracking import download_model

    return download_model(model, scratch)
