"""JSON manifests, which say what a folder holds and what made it."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

from data_contracts.errors import reading
from data_contracts.storage.atomic import write_text
from data_contracts.storage.formats import Format

MANIFEST_FILE = "gadmore-manifest.json"


@dataclass(frozen=True)
class Manifest:
    format: ClassVar[Format]

    def write(self, folder: Path) -> None:
        text = json.dumps(self.format.stamp | asdict(self), indent=2)
        write_text(folder / MANIFEST_FILE, text + "\n")

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST_FILE
        with reading(path, "a manifest"):
            stored = json.loads(path.read_bytes())
            cls.format.check(stored)
            return cls(**{name: stored[name] for name in stored.keys() - cls.format.stamp.keys()})


@dataclass(frozen=True)
class CacheManifest(Manifest):
    format = Format("cache-manifest", 1)

    recipe: dict[str, Any]  # everything that the entry's content depends on
    files: dict[str, str]  # file name to SHA-256


@dataclass(frozen=True)
class RunManifest(Manifest):
    format = Format("run-manifest", 1)

    run_id: str  # of the parent run in MLflow
    suite: str
    seeds: list[int]
    code: dict[str, str]
    settings: dict[str, dict[str, Any]]  # by method
    changes: dict[str, Any]  # the settings that were given, as method.dotted.name
    graphs: dict[str, dict[str, Any]]  # by name: role, kind of labels, digest, declared options
    missing: dict[str, str]  # by name: why the target was left out
    failures: dict[str, str] = field(default_factory=dict)  # by method: its error
    bundled: list[str] = field(default_factory=list)  # methods whose seed 0 had the bundled weights


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
