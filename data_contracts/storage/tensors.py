"""Named arrays and a JSON description in one safetensors file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save
from scipy import sparse

from data_contracts.errors import reading
from data_contracts.graph import Array, Matrix
from data_contracts.storage.atomic import atomic_file
from data_contracts.storage.formats import Format

MODEL = Format("model", 2)
TENSORS = Format("tensors", 1)

_CSR_PARTS = ("data", "indices", "indptr")


class TensorFile(NamedTuple):
    arrays: dict[str, Array]
    description: dict[str, Any]


def write_tensors(path: Path, file_format: Format, contents: TensorFile) -> None:
    """Write `contents` to `path`, stamped with `file_format`."""
    arrays = {name: np.asarray(array, order="C") for name, array in contents.arrays.items()}
    # One entry, since safetensors orders several at random and equal files should be equal bytes.
    header = json.dumps(contents.description | file_format.stamp, sort_keys=True)
    with atomic_file(path) as scratch:
        scratch.write_bytes(save(arrays, {"gadmore": header}))


def read_tensors(path: Path, file_format: Format) -> TensorFile:
    """Read the file at `path`, and refuse it unless it has a known version of `file_format`."""
    with reading(path, f"a {file_format.name} file"), safe_open(path, "numpy") as file:
        description = json.loads((file.metadata() or {}).get("gadmore", "{}"))
        file_format.check(description)
        names = file.keys()
        return TensorFile({name: file.get_tensor(name) for name in names}, description)


def write_matrices(path: Path, matrices: Mapping[str, Matrix]) -> None:
    """Store dense arrays and CSR matrices by name."""
    arrays: dict[str, Array] = {}
    shapes = {}
    for name, matrix in matrices.items():
        if sparse.issparse(matrix):
            arrays |= {f"{name}.{part}": getattr(matrix, part) for part in _CSR_PARTS}
            shapes[name] = [int(size) for size in matrix.shape]
        else:
            arrays[name] = matrix
    write_tensors(path, TENSORS, TensorFile(arrays, {"sparse_shapes": shapes}))


def read_matrices(path: Path) -> dict[str, Matrix]:
    """Read the dense and sparse matrices at `path`, by name."""
    matrices, description = read_tensors(path, TENSORS)
    for name, shape in description["sparse_shapes"].items():
        parts = tuple(matrices.pop(f"{name}.{part}") for part in _CSR_PARTS)
        matrices[name] = sparse.csr_array(parts, shape=tuple(shape))
    return matrices
