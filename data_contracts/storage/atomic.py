"""Writes that appear whole or not at all."""

import glob
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from data_contracts.errors import writing_to


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which replaces it only if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        with writing_to(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            yield scratch
            scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write `text` to `path` as UTF-8, whole or not at all."""
    with atomic_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def copy_file(source: Path, destination: Path) -> Path:
    """Copy `source`, whole or not at all, and return `destination`."""
    with atomic_file(destination) as scratch:
        shutil.copyfile(source, scratch)
    return destination


def remove_abandoned_writes(path: Path) -> None:
    """Delete the scratch files of killed writers. The caller must be the only writer of `path`."""
    for scratch in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
        scratch.unlink()
