"""The files in the watched folder that a monitor has not seen."""

import io
import re
import time
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from data_contracts.errors import InvalidDataError, UserError, blaming
from data_contracts.locations import locate, parts_among
from data_contracts.read_options import ReadOptions
from data_contracts.storage.cases import SeenFile
from data_contracts.storage.manifests import file_digest
from gadmore_core.monitoring._repeats import version_name
from gadmore_core.reading import open_edges
from gadmore_core.reading.sheets import Sheet, as_text

_UNFINISHED = re.compile(r"(?i).*\.(tmp|temp|part|partial|filepart|crdownload|inprogress)")
_OTHER_TABLES = re.compile(r"(?i)(.*[/._ -])?(nodes|labels)\.[^/]*")
_ALERTS, _SCORES = {"node_id", "case_id", "reason"}, {"node_id", "rank", "reason"}
_VERDICTS = {"node_id", "label", "date", "note"}
_PATIENCE = 3600  # seconds for which a file that stops within a line may still be growing
_SAMPLE = 1000


@dataclass
class Inbox:
    """Each dictionary is by the name that the file would have in the history."""

    sheets: dict[str, Sheet] = field(default_factory=dict)  # the files with rows
    versions: dict[str, SeenFile] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)  # with a message each
    growing: dict[str, str] = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    settled: list[SeenFile] = field(default_factory=list)  # those that have nothing to take in


def look_in(
    folder: Path, seen: Sequence[SeenFile], options: ReadOptions, passed_over: Collection[Path]
) -> Inbox:
    """Open the new and changed files. Of the others, only the size and times are looked at."""
    inbox, stamps = Inbox(), {(one.name, one.stamp) for one in seen}
    digests = {one.digest for one in seen}
    versions = Counter(name for name, _ in {(one.name, one.digest) for one in seen})
    base, names = _listed(folder, passed_over)
    for name in names:
        try:
            with blaming(name, "a file"):
                if (name, stamp := _stamp(base / name)) in stamps:
                    continue
                file = SeenFile(name, stamp, file_digest(base / name))
            if file.digest in digests:
                inbox.settled.append(file)
            else:
                _open(base / name, file, version_name(name, versions[name] + 1), options, inbox)
        except InvalidDataError as error:
            inbox.unreadable[name] = str(error)
    return inbox


def check_not_watched(output: Path, folder: Path) -> None:
    """Refuse an output that would overwrite an export in the watched folder."""
    if output.exists() and locate(folder).would_hold(output):
        with suppress(InvalidDataError):
            if _is_own_output(open_edges(output, ReadOptions())):
                return
        raise UserError(f"{output} is an input, and is never overwritten; choose another output")


def _is_own_output(sheet: Sheet) -> bool:
    """Whether a table holds alerts, scores or verdicts, as `-o` into the folder leaves there."""
    columns = set(sheet.columns)
    return columns >= _ALERTS or columns >= _SCORES or columns <= _VERDICTS


def _listed(folder: Path, passed_over: Collection[Path]) -> tuple[Path, list[str]]:
    location = locate(folder)
    if not location.has_parts:
        raise InvalidDataError(f"{folder} is not a folder; name the one that the files arrive in")
    with blaming(folder, "a folder"):
        names = parts_among(location.names())
    base, others = location.base.resolve(), [path.resolve() for path in passed_over]
    inside = [path.relative_to(base).as_posix() + "/" for path in others if base in path.parents]
    return base, [
        name
        for name in names
        if not (_UNFINISHED.fullmatch(name) or _OTHER_TABLES.fullmatch(name))
        and not f"{name}/".startswith(tuple(inside))
    ]


def _open(path: Path, file: SeenFile, name: str, options: ReadOptions, inbox: Inbox) -> None:
    sheet = open_edges(path, options)
    with blaming(name, "a file"):
        is_growing = _stamp(path) != file.stamp or _seems_cut_off(path, sheet)
    if is_growing:
        inbox.growing[name] = f"{name}: it seems that it is still being written"
    elif _is_own_output(sheet):
        inbox.settled.append(file)
    elif len(sheet) == 0:
        inbox.settled.append(file._replace(digest=""))  # The next empty file is worth a word too.
        inbox.empty.append(name)
    else:
        inbox.sheets[name], inbox.versions[name] = sheet, file


def _seems_cut_off(path: Path, sheet: Sheet) -> bool:
    """A file that stops within its last cell still parses, with 12 in place of 1250.00.

    Many programs never end their last line, so the cell must also look like the start of others.
    If a cut file passes, its last row is corrected when the rest arrives.
    """
    if not (sheet.separator and len(sheet)) or time.time() - path.stat().st_mtime > _PATIENCE:
        return False
    cells = as_text([*sheet.columns.values()][-1][-_SAMPLE:]).fill_null("").to_pylist()
    *others, last = (re.sub(r"\d+", "0", cell) for cell in cells)
    if last in others or not any(other.startswith(last) for other in others):
        return False
    with path.open("rb") as file:
        file.seek(-1, io.SEEK_END)
        return file.read() not in b"\r\n\0"  # In UTF-16 and gzip, a whole file may end in zero.


def _stamp(path: Path) -> str:
    status = path.stat()
    if not path.is_file():
        raise InvalidDataError("it is not an ordinary file")
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
