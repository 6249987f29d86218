"""The one directory that holds everything gadmore stores."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_data_path

from data_contracts.errors import UserError


def home() -> Path:
    """`GADMORE_HOME` or the platform's user data directory, absolute and existing."""
    chosen = os.environ.get("GADMORE_HOME") or user_data_path("gadmore", appauthor=False)
    return writable_folder(Path(chosen), "set GADMORE_HOME to a folder that you can write to")


def writable_folder(path: Path, advice: str) -> Path:
    folder = path.expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"cannot write to the folder {folder} ({error.strerror}); {advice}"
        ) from error
    return folder
