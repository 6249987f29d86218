"""The graphs in a folder, each with the node table and the labels that its name claims."""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path, PurePosixPath
from typing import Any

from data_contracts.errors import InvalidDataError, InvalidSettingError, UserError, blaming
from data_contracts.graph import Graph
from data_contracts.locations import (
    WRITE_AHEAD_LOGS,
    is_clutter,
    locate,
    partitions_of,
    parts_among,
)
from data_contracts.read_options import ReadOptions
from data_contracts.storage.manifests import file_digest
from data_contracts.wording import listed
from gadmore_core.reading import read_graph
from gadmore_core.reading.matrices import MATRIX_EXTENSIONS
from gadmore_core.reading.sheets import TABLE_EXTENSIONS

STALE = ".stale"  # Batch scoring adds this to the name of a result that is out of date.

_NAME = re.compile(
    r"(?P<stem>.*?)((^|[._ -]+)(?P<role>edges|nodes|labels))?(\.[^.]+(\.gz|\.zip)?)?", re.IGNORECASE
)


@dataclass(frozen=True)
class GraphFiles:
    name: str  # within its folder
    path: Path
    nodes: Path | None = None
    labels: Path | None = None
    problem: str | None = None  # why the files do not make one graph

    @property
    def title(self) -> str:
        """Its name without a role or an extension, so 2024/march for 2024/march.edges.csv."""
        name = PurePosixPath(self.name)
        parts = _NAME.fullmatch(name.name)
        return "/".join((name.parent / (parts["stem"] if parts else name.name)).parts)

    @property
    def is_matrix_file(self) -> bool:
        return self.path.name.lower().endswith(MATRIX_EXTENSIONS)

    def read(self, options: Mapping[str, Any]) -> Graph:
        """`options` describe tables, so a matrix file among the tables does without them."""
        self._check()
        plain = self.is_matrix_file and self.nodes is None
        return read_graph(self.path, self.nodes, **({} if plain else options))

    def digests(self) -> list[str]:
        """Of the graph's content, whatever its files are called. The labels are not part of it."""
        self._check()
        return [_digest(path) for path in (self.path, self.nodes) if path]

    def labels_file(self) -> Path:
        """The file that has its labels. A matrix file may hold them itself."""
        if self.labels is None and not self.is_matrix_file:
            raise InvalidDataError(
                f"{self.path}: a target or a validation graph needs labels, in a file beside it "
                "that is named as march.labels.csv is for march.csv"
            )
        return self.labels or self.path

    def labels_digest(self) -> str:
        """The SHA-256 of the file that has its labels."""
        return _digest(self.labels_file())

    def _check(self) -> None:
        if self.problem:
            raise InvalidDataError(f"{self.path}: {self.problem}")


def _digest(path: Path) -> str:
    """Of all that a table's cells depend on. For one plain file, that is the file's SHA-256."""
    location = locate(path)
    with blaming(path, "a table"):
        contents: list[Any] = []
        for file in location.files():
            logs = (Path(f"{file}{ending}") for ending in WRITE_AHEAD_LOGS)
            contents += map(file_digest, (file, *filter(Path.exists, logs)))
            if location.has_parts:
                contents.append(partitions_of(file.relative_to(location.base).as_posix()))
    if location.inner and not location.has_parts:
        contents.append(location.inner)
    if len(contents) == 1:
        return contents[0]
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()


def graphs_at(path: Path, leave_out: Iterable[Path | None] = ()) -> list[GraphFiles]:
    """One table's graph, or every graph in a folder and its subfolders, in order of name.

    Either way, a graph comes with the node table and the labels that are named after it. Only a
    pattern, or a table within a file, has none.
    """
    base, inner = locate(path)
    if inner:
        words = re.findall(r"\w[\w.=-]*", f"{base.name} {inner}")
        return [GraphFiles("-".join(words) or "graph", path)]
    if not path.exists():
        raise UserError(f"there is no file or folder {path}")
    excluded = {os.path.realpath(one) for one in leave_out if one}
    if path.is_file() or _is_one_table(path):
        return [_named_graph(path, excluded)]
    unusable: dict[Path, str] = {}
    groups = _by_graph(_files(path, excluded, unusable))
    found = [graph for roles in groups.values() for graph in _graphs_of(roles, path)]
    found += [
        GraphFiles(str(one.relative_to(path)), one, problem=unusable[one]) for one in unusable
    ]
    return sorted(found, key=lambda graph: graph.name)


def _is_one_table(folder: Path) -> bool:
    """Whether a folder holds the parts of a table, by the marks that their writers leave."""
    try:
        entries = [entry.name for entry in folder.iterdir()]
        if "_delta_log" in entries:
            return True  # Reading it explains why it is refused.
        # Hive keeps the many tables of a database in a folder such as sales.db.
        is_named = folder.suffix.lower() in set(TABLE_EXTENSIONS) - {".db"}
        is_marked = is_named or "_SUCCESS" in entries
        inside = parts_among(entries)
        if not (is_marked or (inside and all(partitions_of(f"{name}/") for name in inside))):
            return False
        names = [_NAME.fullmatch(part.name) for part in locate(folder).files()]
    except (OSError, InvalidDataError):  # Listing its graphs, one by one, finds the cause.
        return False
    return not any(name and (name["role"] or "").lower() in ("nodes", "labels") for name in names)


def _named_graph(path: Path, excluded: set[str]) -> GraphFiles:
    """The user named this file, so it is a graph whatever role its name claims."""
    unusable: dict[Path, str] = {}
    beside = _files(path.parent, excluded | {os.path.realpath(path)}, unusable, descend=False)
    roles = _by_graph(beside)[path.parent, _stem_and_role(path)[0]]
    [graph] = _graphs_of(roles | {"edges": [path]}, path.parent)
    if why := unusable.get(path.parent):
        return replace(graph, problem=f"its folder may hold its node table, but {why}")
    return graph


def _by_graph(files: Iterable[Path]) -> dict[tuple[Path, str], dict[str, list[Path]]]:
    """Group the files by folder and stem, and within each group by role."""
    groups: dict[tuple[Path, str], dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        stem, role = _stem_and_role(file)
        groups[file.parent, stem][role].append(file)
    return groups


def _stem_and_role(file: Path) -> tuple[str, str]:
    parts = _NAME.fullmatch(file.name.casefold())
    return (parts["stem"], parts["role"] or "edges") if parts else (file.name, "edges")


def _files(
    folder: Path, excluded: set[str], unusable: dict[Path, str], *, descend: bool = True
) -> Iterable[Path]:
    excluded.add(os.path.realpath(folder))  # a link may lead back to it
    try:
        entries = [(path, path.is_dir()) for path in sorted(folder.iterdir())]
    except OSError as error:
        unusable[folder] = f"it cannot be listed ({error.strerror})"
        return
    for path, is_folder in entries:
        if _is_never_a_graph(path.name) or os.path.realpath(path) in excluded:
            continue
        if (name := os.fsencode(path.name).decode(errors="backslashreplace")) != path.name:
            unusable[folder / name] = "its name is not UTF-8 text; rename it"
        elif not is_folder or _is_one_table(path):
            yield path
        elif descend:
            yield from _files(path, excluded, unusable)


def _is_never_a_graph(name: str) -> bool:
    """Anything else that is not a graph is an error, since leaving it out would go unseen."""
    name = name.lower().removesuffix(STALE)
    return is_clutter(name) or name.endswith(".scores.csv") or name == "_success"


def _graphs_of(roles: Mapping[str, list[Path]], folder: Path) -> Iterable[GraphFiles]:
    nodes, labels = roles["nodes"], roles["labels"]
    problem = None
    if not roles["edges"]:
        problem = "no graph beside it has the same name, as march.csv has for march.nodes.csv"
    elif len(nodes) > 1 or len(labels) > 1:
        problem = f"it is not clear which of {listed(one.name for one in nodes + labels)} to use"
    for path in roles["edges"] or nodes + labels:
        name = path.relative_to(folder).as_posix()
        yield GraphFiles(name, path, next(iter(nodes), None), next(iter(labels), None), problem)


def absolute(path: str, parameter: str) -> Path:
    """A worker runs a flow in a folder of its own, where a relative path means nothing."""
    expanded = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not expanded.is_absolute():
        raise UserError(f"{parameter} must be an absolute path that the worker sees, not {path!r}")
    return expanded


def checked_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    chosen = {name.replace("-", "_"): value for name, value in (options or {}).items()}
    known = [option.name for option in fields(ReadOptions)]
    for name in chosen.keys() - known:
        raise InvalidSettingError(f"there is no option {name}; choose from {', '.join(known)}")
    for name, value in chosen.items():
        if isinstance(value, int | float | dict) and not isinstance(value, bool):
            raise InvalidSettingError(f"the option {name} cannot be {value!r}; put text in quotes")
    # Without the defaults, so that the same request looks the same from every interface.
    given, defaults = vars(ReadOptions(**chosen)), vars(ReadOptions())
    return {name: value for name, value in given.items() if value and value != defaults[name]}
