"""The exception tree. A `UserError` is one that the user can fix; its message says how."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Arrow, SQLite and MLflow each wrap the system's error in a type of their own, but keep its words.
_NO_ROOM = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT), "database or disk is full")


class GadmoreError(Exception):
    """Base of every error that gadmore raises on purpose."""


class UserError(GadmoreError):
    """A mistake in the input or the set-up. The command line exits with status 2."""


class InvalidDataError(UserError):
    """A graph, table or file breaks its contract."""


class NewerFormatError(InvalidDataError):
    """A file was written by a later release than this one."""


class InvalidSettingError(UserError):
    """A setting is unknown or outside its range."""


class DatasetUnavailableError(UserError):
    """A catalogue graph could not be obtained."""


class UnavailableError(UserError):
    """Something that every further step needs has failed, so a job stops instead of going on."""


class DiskFullError(UnavailableError):
    """A disk or a quota has no room left."""


class NumericalError(GadmoreError):
    """A computation left the range of floating-point numbers."""


@contextmanager
def reading(path: str | Path, what: str) -> Iterator[None]:
    """Report any failure to read the file at `path` as invalid data that names it."""
    if not Path(path).is_file():
        raise InvalidDataError(f"{path}: there is no such file")
    with blaming(path, what):
        yield


@contextmanager
def blaming(name: str | Path, what: str) -> Iterator[None]:
    """Report any failure as invalid data in `name`, which was to be read as `what`.

    Parsers raise almost every exception type on a damaged file, so none is singled out.
    """
    try:
        yield
    except InvalidDataError as error:
        raise type(error)(f"{name}: {error}") from error
    except MemoryError:
        raise
    except Exception as error:
        raise InvalidDataError(f"{name}: it cannot be read as {what} ({error})") from error


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Report a full disk as such."""
    try:
        yield
    except Exception as error:
        if any(words in str(error) for words in _NO_ROOM):
            raise disk_full(path) from error
        raise


def disk_full(path: Path) -> DiskFullError:
    """The error to raise when a write to `path` runs out of space."""
    return DiskFullError(
        f"the disk is full at {path}; free some space and run again. Finished work is kept"
    )
