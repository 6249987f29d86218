"""The one directory that holds everything gadmore stores."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from data_contracts.errors import GadmoreError, UserError, disk_full, writing_to

_MIN_FREE_BYTES = 8 * 2**20


def home() -> Path:
    """`GADMORE_HOME` or the platform's user data directory, absolute and existing."""
    chosen = os.environ.get("GADMORE_HOME") or user_data_path("gadmore", appauthor=False)
    return writable_folder(Path(chosen), "set GADMORE_HOME to a folder that you can write to")


@contextmanager
def room_at_home() -> Iterator[None]:
    """Refuse to start on a full disk, and blame it for what then fails in a server or a library."""
    folder = home()
    _check_room(folder)
    try:
        with writing_to(folder):
            yield
    except Exception as error:
        if not isinstance(error, GadmoreError):
            _check_room(folder)
        raise


def _check_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < _MIN_FREE_BYTES:
        raise disk_full(folder)


def cases_folder(name: str) -> Path:
    """Where the cases, verdicts and history that go by this name are kept."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise UserError(
            f"{name!r} cannot be a name; use up to 100 letters, digits, dots, dashes or underscores"
        )
    # In lower case, so that a name means the same on disks that do and do not ignore case.
    return home() / "cases" / name.lower()


def lock_file(name: str) -> Path:
    """The system frees a file's lock when its holder dies, so a killed run blocks nobody."""
    return home() / "locks" / f"{name}.lock"


def writable_folder(path: Path, advice: str) -> Path:
    """Create the folder `path` and try writing in it. An error ends with `advice`."""
    folder = path.expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"cannot write to the folder {folder} ({error.strerror}); {advice}"
        ) from error
    return folder
