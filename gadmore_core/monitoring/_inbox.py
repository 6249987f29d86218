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
from gadmore_core.reading.sheets import Sheet

_UNFINISHED = re.compile(r"(?i).*\.(tmp|temp|part|partial|filepart|crdownload|inprogress)")
_OTHER_TABLES = re.compile(r"(?i)(.*[/._ -])?(nodes|labels)\.[^/]*")
_PLAIN_TEXT = re.compile(r"(?i).*\.(csv|tsv|tab|txt|dat|edges|edgelist|el|log)")
_OUTPUT_COLUMNS = {"case_id", "label", "score"}  # beside node_id, these mark a file that we wrote
_PATIENCE = 3600  # seconds for which a file that stops within a line may still be growing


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
                file = SeenFile(name, stamp, file_digest(base / name), _ends_last_line(base / name))
            if file.digest in digests:
                inbox.settled.append(file)
            else:
                _open(base / name, file, version_name(name, versions[name] + 1), options, inbox)
        except InvalidDataError as error:
            inbox.unreadable[name] = str(error)
    _wait_for_cut_files(seen, inbox)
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
    return "node_id" in sheet.columns and not _OUTPUT_COLUMNS.isdisjoint(sheet.columns)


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
        has_changed = _stamp(path) != file.stamp
    if has_changed:
        inbox.growing[name] = f"{name}: it is still being written"
    elif _is_own_output(sheet):
        inbox.settled.append(file)
    elif len(sheet) == 0:
        inbox.settled.append(file._replace(digest=""))  # The next empty file is worth a word too.
        inbox.empty.append(name)
    else:
        inbox.sheets[name], inbox.versions[name] = sheet, file


def _wait_for_cut_files(seen: Sequence[SeenFile], inbox: Inbox) -> None:
    """A file that stops within its last cell still parses, with 12 in place of 1250.00.

    Some programs never end their last line, so that is only a sign where the others do.
    """
    endings = [one.ends_last_line for one in (*seen, *inbox.versions.values())]
    if endings.count(True) < endings.count(False):
        return
    for name, file in list(inbox.versions.items()):
        if file.ends_last_line is False and time.time() - _written_at(file) < _PATIENCE:
            del inbox.sheets[name], inbox.versions[name]
            inbox.growing[name] = (
                f"{name}: it stops within a line, so it may still be being written"
            )


def _stamp(path: Path) -> str:
    status = path.stat()
    if not path.is_file():
        raise InvalidDataError("it is not an ordinary file")
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _written_at(file: SeenFile) -> float:
    return int(file.stamp.split()[1]) / 1e9


def _ends_last_line(path: Path) -> bool | None:
    if not _PLAIN_TEXT.fullmatch(path.name):
        return None
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, io.SEEK_END) - 4))
        return file.read().rstrip(b"\0\x1a").endswith((b"\n", b"\r"))  # UTF-16 pads with zeros.
