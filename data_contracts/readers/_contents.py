"""What every reader returns, and how it finds a part that goes by several names."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph


class FileContents(NamedTuple):
    graph: Graph
    labels: Any | None  # as stored: they are checked only for a caller who wants them


def find_name(stored: Mapping[str, Any], names: tuple[str, ...]) -> str | None:
    """The key that matches the earliest of `names`, in any letter case."""
    for name in names:
        if name in stored:
            return name
        for key in stored:
            if key.lower() == name.lower():
                return key
    return None


def require_name(stored: Mapping[str, Any], names: tuple[str, ...]) -> str:
    key = find_name(stored, names)
    if key is None:
        present = ", ".join(name for name in stored if not name.startswith("__")) or "nothing"
        raise InvalidDataError(f"it has no {' or '.join(names)}; it holds {present}")
    return key


def optional_part(stored: Mapping[str, Any], names: tuple[str, ...]) -> Any | None:
    key = find_name(stored, names)
    return None if key is None else stored[key]
