"""Cache entries: folders named by their recipe, which count only once their manifest checks."""

import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from data_contracts.errors import InvalidDataError
from data_contracts.storage.manifests import CacheManifest, file_digest


@dataclass(frozen=True)
class Entry:
    folder: Path
    reused: bool


def cached(root: Path, recipe: dict[str, Any], build: Callable[[Path], None]) -> Entry:
    """The entry for `recipe`. If it is absent or damaged, `build` fills an empty folder first."""
    described = json.dumps([CacheManifest.format.version, recipe], sort_keys=True)
    key = hashlib.sha256(described.encode()).hexdigest()[:32]
    folder = root / key
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / f".{key}.lock"):
        if _is_intact(folder):
            return Entry(folder, reused=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        build(folder)
        # Written last, so an interrupted build is never mistaken for an entry.
        CacheManifest(recipe, _digests(folder)).write(folder)
    return Entry(folder, reused=False)


def _is_intact(folder: Path) -> bool:
    try:
        return CacheManifest.read(folder).files == _digests(folder)
    except InvalidDataError:
        return False


def _digests(folder: Path) -> dict[str, str]:
    files = [*folder.glob("*.parquet"), *folder.glob("*.safetensors")]
    return {path.name: file_digest(path) for path in sorted(files)}
