"""Quiet imports of the two libraries that still compile with TorchScript."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_torchscript_warnings() -> Iterator[None]:
    """Importing geoopt or PyG raises a deprecation warning for each scripted function."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r".*torch\.jit\.script.*")
        yield
