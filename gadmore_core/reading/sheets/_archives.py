"""A zip archive of one table, or of its parts. It is unpacked in memory, and never to disk."""

import zipfile
from collections.abc import Callable
from dataclasses import replace

from data_contracts.errors import InvalidDataError, blaming
from data_contracts.limits import MAX_FILE_BYTES, check_limit
from data_contracts.locations import is_under, partitions_of, parts_among
from data_contracts.wording import listed
from gadmore_core.reading.sheets._layout import SheetRequest
from gadmore_core.reading.sheets._parts import read_parts
from gadmore_core.reading.sheets._sheet import Sheet
from gadmore_core.reading.sheets._streams import File, all_bytes, check_room_for

# Python unpacks other methods a whole block at a time, however large that turns out to be.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1


def read_archive(
    file: File, request: SheetRequest, read_file: Callable[[File, SheetRequest], Sheet]
) -> Sheet:
    """Read with `read_file` the members that `request.table` names, or else all of them."""
    if file.is_in_archive:
        raise InvalidDataError("it is an archive within an archive; unpack the outer one")
    if request.query:
        raise InvalidDataError("it is no database, so a query cannot be read from it")
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        members = _chosen(archive, request.table or "")
        parts = parts_among(members)
        # A member is never unpacked beyond the size that it declares.
        size = sum(members[name].file_size for name in parts)
        check_limit(size, MAX_FILE_BYTES, "bytes when unpacked")
        check_room_for(f"scoring its {size:,} unpacked bytes", size, request.encoding)
        contents = {name: _unpacked(archive, members[name], name) for name in parts}

    def read(name: str, request: SheetRequest) -> Sheet:
        member = File(name, contents[name], is_in_archive=True)
        return read_file(member, replace(request, table=None))

    if len(parts) == 1 and not partitions_of(parts[0]):
        sheet = read(parts[0], request)
        sheet.name = f"{file.name}/{sheet.name}"
        return sheet
    return read_parts(file.name, list(members), request, read)


def _chosen(archive: zipfile.ZipFile, wanted: str) -> dict[str, zipfile.ZipInfo]:
    members = {}
    for member in archive.infolist():
        # Some programs on Windows write backslashes, and some on Unix start with ./ or a slash.
        name = member.filename.replace("\\", "/").removeprefix("./").lstrip("/")
        if name in members:
            raise InvalidDataError(f"it holds two files named {name}")
        if name and not name.endswith("/"):
            members[name] = member
    chosen = {name: members[name] for name in members if name == wanted or is_under(name, wanted)}
    if wanted and not chosen:
        raise InvalidDataError(
            f"there is no {wanted!r} in it; it has {listed(parts_among(members))}"
        )
    return chosen


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    with blaming(name, "a table"):
        if member.flag_bits & _ENCRYPTED:
            raise InvalidDataError("it has a password; unpack it first")
        if member.compress_type not in _METHODS:
            raise InvalidDataError("it is packed by a method other than Deflate; unpack it first")
        with archive.open(member) as stream:
            return all_bytes(stream)
