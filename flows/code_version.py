"""Which code is running, for the record of a run."""

import hashlib
import json
import platform
import shutil
import subprocess
from importlib import metadata
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
_PACKAGES = ("data_contracts", "flows", "gadmore_core")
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


def code_version() -> dict[str, str]:
    """Versions, the git commit if known, and a digest that also sees uncommitted edits."""
    versions = {name: metadata.version(name) for name in _LIBRARIES}
    versions |= {"python": platform.python_version(), "source_digest": _source_digest()}
    commit = _commit()
    return versions | {"commit": commit} if commit else versions


def _source_digest() -> str:
    digest = hashlib.sha256()
    for path in sorted(path for name in _PACKAGES for path in (_ROOT / name).rglob("*.py")):
        digest.update(path.relative_to(_ROOT).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def _commit() -> str | None:
    if (_ROOT / ".git").exists() and shutil.which("git"):
        command = ["git", "-C", str(_ROOT), "rev-parse", "--verify", "--quiet", "HEAD"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    # pip records the commit of an install from a git URL.
    origin = json.loads(metadata.distribution("gadmore").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")
