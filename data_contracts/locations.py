"""Which files a path stands for. Readers, cache keys and the checks on outputs all ask here."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from data_contracts.errors import InvalidDataError
from data_contracts.limits import MAX_PARTS, check_limit

STANDARD_INPUT = "-"
# SQLite and DuckDB keep recent changes beside a database, under its name with this ending.
WRITE_AHEAD_LOGS = ("-wal", ".wal")

_CLUTTER = re.compile(
    r"(\.|~\$).*|__macosx|lost\+found|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.txt)?"
    r"|.*\.(md|html|pdf|crc)|.*\.(db3?|sqlite3?|duckdb|ddb)(-wal|-shm|-journal|\.wal)"
)
# Spark and its kin mark their own files with an underscore, as in _SUCCESS and _temporary.
_WRITERS_OWN = re.compile(r"_[^=]*|.*_\$folder\$")
_LOGS_OF_VERSIONS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}
_EMPTY_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class Location(NamedTuple):
    """A path, split after the last file or folder in it that exists."""

    base: Path
    inner: str = ""  # a pattern below a folder, or a table's name in a database or an archive

    @property
    def has_parts(self) -> bool:
        """Whether it is a folder or a pattern."""
        return os.path.isdir(self.base)  # noqa: PTH112 (pathlib's raises without permission)

    @property
    def whole(self) -> Path:
        """The path, without the name of a table within a file."""
        return self.base / self.inner if self.has_parts else self.base

    def names(self) -> list[str]:
        """The files in a folder or under a pattern, from `base`. Linked copies count once."""
        starts = glob.glob(self.inner, root_dir=self.base, recursive=True) if self.inner else [""]  # noqa: PTH207 (pathlib's refuses some patterns)
        seen: set[str] = set()
        found = (path for start in sorted(starts) for path in _walk(self.base / start, seen))
        return [path.relative_to(self.base).as_posix() for path in found]

    def files(self) -> list[Path]:
        """The file itself, or each of the parts."""
        if not self.has_parts:
            return [self.base]
        return [self.base / name for name in parts_among(self.names())]

    def would_hold(self, *paths: Path) -> bool:
        """Whether a file at one of `paths` would lie in this folder, or match this pattern."""
        if not self.has_parts:
            return False
        # A link below the base may lead to a folder that also has another name.
        ways = {self.base, *(file.parent for file in self.files())}
        routes = {way.relative_to(self.base): way.resolve() for way in ways}
        return any(
            is_under(route / place.relative_to(folder), self.inner)
            for place in (path.parent.resolve() / path.name for path in paths)
            for route, folder in routes.items()
            if place.is_relative_to(folder)
        )


def locate(given: str | Path) -> Location:
    """A name that exists is never a pattern, so `report[1].csv` means that file."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib's raises for an unknown user)
    base = next(filter(os.path.lexists, (path, *path.parents)), path)
    location = Location(base, "/".join(path.relative_to(base).parts))
    is_missing = location.has_parts and not re.search(r"[*?[]", location.inner)
    return Location(path) if is_missing else location


def is_under(name: str | Path, pattern: str) -> bool:
    """Whether `name`, or a folder on the way to it, matches `pattern`."""
    return _starts_like(PurePosixPath(name).parts, PurePosixPath(pattern).parts)


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is never data, as a hidden file or a README is not."""
    return _CLUTTER.fullmatch(name.lower()) is not None


def parts_among(names: Iterable[str]) -> list[str]:
    """The names that are parts of a table, with part-2 before part-10."""
    parts = []
    for name in names:
        steps = name.split("/")
        for log in _LOGS_OF_VERSIONS.keys() & steps:
            raise InvalidDataError(
                f"it is a {_LOGS_OF_VERSIONS[log]} table, whose files also hold deleted rows; "
                "export its current rows as Parquet"
            )
        if not any(map(_is_passed_over, steps)):
            parts.append(name)
    check_limit(len(parts), MAX_PARTS, "parts", "join them into fewer")
    return sorted(parts, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), name), name))


def partitions_of(name: str) -> dict[str, str | None]:
    """The cells that a part's folders stand for, as `country=DE/part-0.csv` stands for DE."""
    pairs = (folder.split("=", 1) for folder in name.split("/")[:-1] if "=" in folder[1:])
    return {
        unquote(key): None if value in ("", _EMPTY_PARTITION) else unquote(value)
        for key, value in pairs
    }


def _is_passed_over(name: str) -> bool:
    return is_clutter(name) or _WRITERS_OWN.fullmatch(name) is not None


def _walk(path: Path, seen: set[str]) -> Iterator[Path]:
    """A folder that is passed over is given as one name, and is not entered."""
    if (real := os.path.realpath(path)) in seen:
        return
    seen.add(real)
    if not path.is_dir():
        yield path
        return
    # Links come last, so that a part goes by its own name and not by one such as latest.csv.
    for entry in sorted(path.iterdir(), key=lambda entry: (entry.is_symlink(), entry.name)):
        yield from [entry] if _is_passed_over(entry.name) else _walk(entry, seen)


def _starts_like(steps: Sequence[str], pattern: Sequence[str]) -> bool:
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(_starts_like(steps[skipped:], pattern[1:]) for skipped in range(len(steps) + 1))
    return (
        bool(steps) and fnmatchcase(steps[0], pattern[0]) and _starts_like(steps[1:], pattern[1:])
    )
