"""A trained method as one safetensors file: arrays and settings, and never code."""

from pathlib import Path
from typing import Any

import numpy as np

from data_contracts.errors import InvalidDataError, reading
from data_contracts.storage.tensors import MODEL, TensorFile, read_tensors, write_tensors
from gadmore_core.methods._migration import from_version_1
from gadmore_core.methods.interface import Method
from gadmore_core.methods.registry import DEFAULT_METHOD, create_method

BUNDLED_WEIGHTS = Path(__file__).parent.parent / "weights" / "gadmore-plus.safetensors"


def save_model(method: Method[Any], path: Path) -> None:
    """Write the name, settings and weights of a trained `method` to `path`."""
    description = {"method": method.name, "settings": method.settings.flat()}
    write_tensors(path, MODEL, TensorFile(method.state(), description))


def load_model(path: Path) -> Method[Any]:
    """Open the model file at `path`, and refuse one that is damaged or from a newer release."""
    arrays, description = read_tensors(path, MODEL)
    with reading(path, "a model file"):
        for name, array in arrays.items():
            if not np.isfinite(array).all():
                raise InvalidDataError(f"it is damaged: {name} is not finite")
        if description["format_version"] == "1" and description["method"] == DEFAULT_METHOD:
            bundled = read_tensors(BUNDLED_WEIGHTS, MODEL)
            arrays, description = from_version_1(TensorFile(arrays, description), bundled)
        method = create_method(description["method"], description["settings"])
        method.restore(arrays)
    return method
