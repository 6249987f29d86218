"""Cache entries: folders named by their recipe, which count only once their manifest checks."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from data_contracts.errors import InvalidDataError
from data_contracts.storage.manifests import CacheManifest, file_digest
from flows.cache._code import code_digest
from flows.home import home


@dataclass(frozen=True)
class Entry:
    folder: Path
    reused: bool


def cached(
    kind: str, recipe: dict[str, Any], build: Callable[[Path], None], code: Iterable[str] = ()
) -> Entry:
    """The entry for a recipe, which is built first if it is absent or damaged.

    Args:
        kind: The cache's subfolder.
        recipe: The content and the settings that the entry depends on.
        build: Fills an empty folder. The code of its module is part of the key.
        code: Further modules that `build` runs but that its module's imports do not lead to.
    """
    root = home() / "cache" / kind
    recipe = recipe | {"code": code_digest(__name__, build.__module__, *code)}
    described = json.dumps(recipe, sort_keys=True)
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
