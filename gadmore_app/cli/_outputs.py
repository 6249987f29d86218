"""Checks on where results will go, made before any work is spent on them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from data_contracts.errors import UserError
from flows.home import writable_folder


def check_output(
    path: Path, flag: str, extensions: Sequence[str], inputs: Iterable[str | Path | None]
) -> None:
    """Refuse an output that cannot be written, or that would overwrite an input.

    Args:
        path: The output.
        flag: The option that named it, for the message.
        extensions: Those that it may have. With none, any is allowed.
        inputs: The command's input files.
    """
    for given in filter(None, inputs):
        # By identity, which sees through links and through a disk that ignores letter case.
        if path.exists() and Path(given).exists() and path.samefile(given):
            raise UserError(f"{path} is an input, and is never overwritten; choose another {flag}")
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a file; give {flag} a file's name")
    if extensions and not path.name.lower().endswith(tuple(extensions)):
        raise UserError(f"{path}: the name given to {flag} must end in {' or '.join(extensions)}")
    writable_folder(path.parent, f"choose another {flag}")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` into a message for the user."""
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot write {path} ({error.strerror or error})") from error
