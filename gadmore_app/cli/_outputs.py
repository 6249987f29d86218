"""Checks on where results will go, made before any work is spent on them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from data_contracts.errors import InvalidDataError, UserError
from data_contracts.locations import STANDARD_INPUT, locate
from flows.home import writable_folder


def check_output(
    path: Path, flag: str, extensions: Sequence[str], inputs: Iterable[str | Path | None]
) -> None:
    """Refuse an output that cannot be written, or that would overwrite or join an input.

    Args:
        path: The output.
        flag: The option that named it, for the message.
        extensions: Those that it may have. With none, any is allowed.
        inputs: The command's input files, folders and patterns.
    """
    for given in filter(None, inputs):
        # An input that cannot be listed is reported when it is read, before anything is written.
        with suppress(OSError, InvalidDataError):
            if path.exists() and _is_read_from(given, path.stat()):
                raise UserError(
                    f"{path} is an input, and is never overwritten; choose another {flag}"
                )
            if locate(given).would_hold(path):
                raise UserError(
                    f"{path} would become a part of the input {given}; choose another {flag}"
                )
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a file; give {flag} a file's name")
    if extensions and not path.name.lower().endswith(tuple(extensions)):
        raise UserError(f"{path}: the name given to {flag} must end in {' or '.join(extensions)}")
    writable_folder(path.parent, f"choose another {flag}")


def _is_read_from(given: str | Path, file: os.stat_result) -> bool:
    """By identity, which sees through links and through a disk that ignores letter case."""
    if str(given) == STANDARD_INPUT:
        return os.path.samestat(file, os.fstat(0))
    return any(os.path.samestat(file, part.stat()) for part in locate(given).files())


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` into a message for the user."""
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot write {path} ({error.strerror or error})") from error
