"""Which code is running, for the record of a run."""

import hashlib
import json
import platform
import shutil
import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).resolve().parent.parent
_PACKAGES = ("data_contracts", "flows", "gadmore_app", "gadmore_core")
_LIBRARIES = (
    "gadmore",
    "torch",
    "geoopt",
    "numba",
    "numpy",
    "scipy",
    "scikit-learn",
    "prefect",
    "mlflow",
)


@cache
def code_version() -> dict[str, str]:
    """Versions, the git commit if known, and a digest that also sees uncommitted edits."""
    versions = {name: metadata.version(name) for name in _LIBRARIES}
    versions |= {"python": platform.python_version(), "source_digest": _source_digest()}
    commit = _commit()
    return versions | {"commit": commit} if commit else versions


def package_files() -> dict[str, Path]:
    """Every file of gadmore's packages, by its name in a wheel."""
    found = sorted(path for name in _PACKAGES for path in (_ROOT / name).rglob("[!.]*"))
    return {
        path.relative_to(_ROOT).as_posix(): path
        for path in found
        if path.is_file() and path.parent.name != "__pycache__"
    }


def _source_digest() -> str:
    digest = hashlib.sha256()
    for name, path in package_files().items():
        if path.suffix == ".py":
            digest.update(name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def _commit() -> str | None:
    if (_ROOT / ".git").exists() and shutil.which("git"):
        command = ["git", "-C", str(_ROOT), "rev-parse", "--verify", "--quiet", "HEAD"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    return _origin().get("vcs_info", {}).get("commit_id")


def _origin() -> dict[str, Any]:
    """pip's record of an install from a folder or a URL."""
    return json.loads(metadata.distribution("gadmore").read_text("direct_url.json") or "{}")
