"""The running gadmore as a wheel, so that a registered model needs no checkout to be served."""

import base64
import hashlib
import re
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from flows.code_version import package_files

_TAG = "py3-none-any"
WHEEL = f"wheels/gadmore-{metadata.version('gadmore')}-{_TAG}.whl"  # within a model's folder


def pinned_requirements() -> list[str]:
    """The wheel, and each library that gadmore requires, at the version that is installed."""
    required = [line for line in metadata.requires("gadmore") or () if ";" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in required]
    # No index has a version with a local label, such as torch's 2.13.0+cpu.
    return [WHEEL, *(f"{name}=={metadata.version(name).partition('+')[0]}" for name in names)]


def write_wheel(model_folder: Path) -> None:
    """Pack the installed files. A build tool would need the checkout, which may not be there."""
    installed = metadata.distribution("gadmore")
    info = f"gadmore-{installed.version}.dist-info"
    files = {name: path.read_bytes() for name, path in package_files().items()}
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {_TAG}\n".encode()
    record = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()

    (model_folder / WHEEL).parent.mkdir()
    with ZipFile(model_folder / WHEEL, "w", ZIP_DEFLATED) as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
