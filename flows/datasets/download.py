"""Checked downloads of catalogue files, from their origin or from a mirror."""

import hashlib
import os
import shutil
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx
from filelock import FileLock
from socksio import SOCKSError

from data_contracts.errors import DatasetUnavailableError
from data_contracts.storage.atomic import atomic_file, remove_abandoned_writes
from flows.addresses import is_web_address, without_credentials
from flows.datasets.catalogue import RemoteFile
from flows.progress import log, progress_bar

_WORTH_RETRYING = (408, 425, 429)  # besides every 5xx


@dataclass(frozen=True)
class Patience:
    timeout_seconds: float = 30  # to connect, and between two pieces of the file
    attempts: int = 3
    first_wait_seconds: float = 1  # doubles after each failure
    longest_wait_seconds: float = 120  # A server that asks for more is not tried again.


class _FetchError(Exception):
    def __init__(self, reason: str, *, may_pass: bool = False, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.may_pass, self.retry_after = may_pass, retry_after


def download(file: RemoteFile, folder: Path, patience: Patience | None = None) -> Path:
    """The path of an intact copy in `folder`, which is fetched unless it is there already."""
    folder /= file.folder
    path = folder / file.name
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if path.is_file() and git_blob_id(path) == file.git_blob_id:
            return path
        remove_abandoned_writes(path)
        failures = []
        for location in _locations(file):
            try:
                _fetch_with_retries(file, location, path, patience or Patience())
                return path
            except _FetchError as error:  # Its cause could quote the mirror's password.
                failures.append(f"from {without_credentials(location)}: {error}")
    raise DatasetUnavailableError(
        f"could not get {file.name} {'; nor '.join(failures)}. To supply it, save {file.url} in "
        f"{folder}, or set GADMORE_DATA_MIRROR to a folder or base URL that has it"
    )


def git_blob_id(path: Path) -> str:
    header = b"blob %d\0" % path.stat().st_size
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha1(header, usedforsecurity=False))
    return digest.hexdigest()


def _locations(file: RemoteFile) -> list[str]:
    """A mirror holds its files side by side, or in a file's own folder if two names would clash."""
    mirror = os.environ.get("GADMORE_DATA_MIRROR")
    if not mirror:
        return [file.url]
    names = [file.name, f"{file.folder}/{file.name}"] if file.folder else [file.name]
    return [_in_mirror(mirror, name) for name in names]


def _in_mirror(mirror: str, name: str) -> str:
    if is_web_address(mirror):
        parts = urlsplit(mirror)
        return parts._replace(path=f"{parts.path.rstrip('/')}/{name}").geturl()
    folder = Path(url2pathname(urlsplit(mirror).path) if mirror.startswith("file:") else mirror)
    return str(folder.expanduser().resolve() / name)


def _fetch_with_retries(file: RemoteFile, location: str, path: Path, patience: Patience) -> None:
    for attempt in range(1, patience.attempts + 1):
        try:
            _fetch(file, location, path, patience.timeout_seconds)
            return
        except _FetchError as error:
            if not error.may_pass or attempt == patience.attempts:
                raise
            if error.retry_after > patience.longest_wait_seconds:
                raise _FetchError(f"{error}, and asks to wait {error.retry_after:.0f} s") from None
            wait = max(error.retry_after, patience.first_wait_seconds * 2 ** (attempt - 1))
            log.info("Retrying %s in %.0f s: %s", file.name, wait, error)
            time.sleep(wait)


def _fetch(file: RemoteFile, location: str, path: Path, timeout_seconds: float) -> None:
    with atomic_file(path) as scratch:
        if is_web_address(location):
            _stream(location, scratch, f"Downloading {file.name}", timeout_seconds)
        elif Path(location).is_file():
            shutil.copyfile(location, scratch)
        else:
            raise _FetchError("there is no such file")
        if (found := git_blob_id(scratch)) != file.git_blob_id:
            raise _FetchError(
                f"its checksum is {found}, not {file.git_blob_id}",
                may_pass=is_web_address(location),
            )


def _stream(url: str, destination: Path, description: str, timeout_seconds: float) -> None:
    try:
        client = httpx.Client(timeout=timeout_seconds, follow_redirects=True)
    except (ValueError, httpx.InvalidURL):
        raise _FetchError("HTTP_PROXY, HTTPS_PROXY or ALL_PROXY names no usable proxy") from None
    try:
        with client, client.stream("GET", url) as response:
            if not response.is_success:
                raise _FetchError(
                    f"the server answered {response.status_code} {response.reason_phrase}",
                    may_pass=response.is_server_error or response.status_code in _WORTH_RETRYING,
                    retry_after=_seconds_to_wait(response.headers.get("Retry-After", "")),
                )
            size = int(response.headers.get("Content-Length", 0)) or None
            with destination.open("wb") as out, progress_bar(description) as advance:
                for piece in response.iter_bytes():
                    out.write(piece)
                    advance(response.num_bytes_downloaded, size)
    except httpx.RequestError as error:
        raise _FetchError(f"{type(error).__name__} ({error})", may_pass=True) from error
    except SOCKSError as error:  # httpx passes these on as they are.
        raise _FetchError(f"the SOCKS proxy failed ({error})", may_pass=True) from error
    except httpx.InvalidURL as error:
        raise _FetchError("that is not a valid address") from error


def _seconds_to_wait(retry_after: str) -> float:
    """The header holds seconds or a date. Anything else counts as no wait."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return mktime_tz(date) - time.time() if (date := parsedate_tz(retry_after)) else 0
    except (ValueError, OverflowError):
        return 0
