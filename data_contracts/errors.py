"""The exception tree. A `UserError` is one that the user can fix; its message says how."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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


class NumericalError(GadmoreError):
    """A computation left the range of floating-point numbers."""


@contextmanager
def reading(path: str | Path, what: str) -> Iterator[None]:
    """Report any failure to read `path` as invalid data that names the file.

    Parsers raise almost every exception type on a damaged file, so none is singled out.
    """
    if not Path(path).is_file():
        raise InvalidDataError(f"{path}: there is no such file")
    try:
        yield
    except InvalidDataError as error:
        raise type(error)(f"{path}: {error}") from error
    except MemoryError:
        raise
    except Exception as error:
        raise InvalidDataError(f"{path}: it cannot be read as {what} ({error})") from error
