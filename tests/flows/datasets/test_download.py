import base64
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from data_contracts.errors import DatasetUnavailableError
from flows.datasets.catalogue import RemoteFile
from flows.datasets.download import Patience, download
from tests.support import free_port

CONTENT = b"hello world\n"
BLOB_ID = "3b18e512dba79e4c8300dd08aeb37f8e728b8dad"  # from `git hash-object`
HASTY = Patience(timeout_seconds=1, attempts=3, first_wait_seconds=0)


class ScriptedHandler(BaseHTTPRequestHandler):
    """Answers each request as the next item of the server's script says."""

    def do_GET(self):
        self.server.requests.append(self)
        action = self.server.script.pop(0)
        if action == "stall":
            self.server.finished.wait(30)
            return
        self.send_response(action if isinstance(action, int) else 200)
        self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Location", "/moved")
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"cut": CONTENT[:5], "corrupt": CONTENT.upper()}.get(action, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("GADMORE_DATA_MIRROR")
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedHandler) as server:
        server.script, server.requests, server.finished = [], [], threading.Event()
        server.retry_after = ""
        server.address = f"127.0.0.1:{server.server_port}"
        server.file = RemoteFile(f"http://{server.address}/data/graph.mat", BLOB_ID)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def files_in(folder):
    return [path.name for path in folder.iterdir() if path.name != ".lock"]


def test_a_file_is_fetched_once_and_again_only_if_damaged(server, home):
    server.script = [200, 200]
    path = download(server.file, home, HASTY)
    assert download(server.file, home, HASTY).read_bytes() == CONTENT
    assert len(server.requests) == 1
    path.write_bytes(b"damaged")
    assert download(server.file, home, HASTY).read_bytes() == CONTENT


@pytest.mark.parametrize("trouble", [503, 429, 302, "cut", "corrupt", "stall"])
def test_passing_trouble_is_overcome(server, home, trouble):
    server.script = [trouble, 200]
    assert download(server.file, home, HASTY).read_bytes() == CONTENT
    assert files_in(home) == ["graph.mat"]


@pytest.mark.parametrize(
    ("trouble", "attempts", "message"),
    [
        (404, 1, "404 Not Found"),
        (500, 3, "500"),
        ("cut", 3, "Protocol"),
        ("corrupt", 3, "checksum"),
    ],
)
def test_lasting_trouble_is_explained_and_leaves_no_file(server, home, trouble, attempts, message):
    server.script = [trouble] * 5
    with pytest.raises(DatasetUnavailableError, match=f"{message}.*GADMORE_DATA_MIRROR"):
        download(server.file, home, HASTY)
    assert len(server.requests) == attempts
    assert files_in(home) == []


@pytest.mark.parametrize(("header", "wait"), [("7", 7), ("a date", 60), ("soon", 0), ("-5", 0)])
def test_it_waits_as_long_as_the_server_asks(server, home, monkeypatch, header, wait):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.script = [429, 200]
    server.retry_after = header.replace("a date", formatdate(time.time() + 60, usegmt=True))
    assert download(server.file, home, HASTY).read_bytes() == CONTENT
    assert waits == [pytest.approx(wait, rel=0.2)]


def test_a_server_that_asks_for_an_hour_is_left_alone(server, home):
    server.script, server.retry_after = [503, 200], "3600"
    with pytest.raises(DatasetUnavailableError, match="asks to wait 3600 s"):
        download(server.file, home, HASTY)
    assert len(server.requests) == 1


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "SOCKS proxy"), ("socks4", "ALL_PROXY")])
def test_a_socks_proxy_that_does_not_work_is_explained(server, home, monkeypatch, scheme, cause):
    def answer_with_nonsense():
        with proxy.accept()[0] as connection:
            connection.recv(100)
            connection.sendall(b"nonsense")

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        if scheme == "socks5":
            threading.Thread(target=answer_with_nonsense, daemon=True).start()
        for name in ("no_proxy", "http_proxy"):
            monkeypatch.setenv(name, "")
        monkeypatch.setenv("all_proxy", f"{scheme}://me:secret@127.0.0.1:{proxy.getsockname()[1]}")
        with pytest.raises(DatasetUnavailableError, match=cause) as caught:
            download(server.file, home, Patience(timeout_seconds=5, attempts=1))
    assert "secret" not in str(caught.value)


def test_a_refused_connection_is_explained(home, monkeypatch):
    monkeypatch.delenv("GADMORE_DATA_MIRROR")
    with pytest.raises(DatasetUnavailableError, match="ConnectError"):
        download(RemoteFile(f"http://127.0.0.1:{free_port()}/graph.mat", BLOB_ID), home, HASTY)


def test_what_a_killed_download_left_is_removed(server, home):
    home.mkdir()
    (home / ".graph.mat.0123.partial").write_bytes(CONTENT[:5])
    server.script = [200]
    download(server.file, home, HASTY)
    assert files_in(home) == ["graph.mat"]


def test_a_web_mirror_gets_its_password_but_no_message_shows_it(server, home, monkeypatch):
    monkeypatch.setenv("GADMORE_DATA_MIRROR", f"http://user:secret@{server.address}/m/?key=secret")
    server.script = [403]
    with pytest.raises(DatasetUnavailableError, match=r"/m/graph\.mat") as caught:
        download(server.file, home, HASTY)
    [request] = server.requests
    assert request.path == "/m/graph.mat?key=secret"
    assert request.headers["Authorization"] == f"Basic {base64.b64encode(b'user:secret').decode()}"
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("spell", [str, lambda folder: folder.as_uri()])
def test_a_folder_mirror_replaces_the_address_entirely(server, home, tmp_path, monkeypatch, spell):
    mirror = tmp_path / "my mirror"
    mirror.mkdir()
    monkeypatch.setenv("GADMORE_DATA_MIRROR", spell(mirror))
    with pytest.raises(DatasetUnavailableError, match="no such file"):
        download(server.file, home, HASTY)
    (mirror / "graph.mat").write_bytes(b"another graph")
    with pytest.raises(DatasetUnavailableError, match="checksum"):
        download(server.file, home, HASTY)
    (mirror / "graph.mat").write_bytes(CONTENT)
    assert download(server.file, home, HASTY).read_bytes() == CONTENT
    assert server.requests == []


@pytest.mark.parametrize("place", ["labels.txt", "reviews/labels.txt"])
def test_a_common_name_is_kept_apart_from_other_files_of_that_name(home, tmp_path, place):
    (tmp_path / "mirror" / "reviews").mkdir(parents=True)
    home.mkdir()
    for folder in (home, tmp_path / "mirror"):
        (folder / "labels.txt").write_bytes(b"of another set")
    (tmp_path / "mirror" / place).write_bytes(CONTENT)
    file = RemoteFile("data/labels.txt", BLOB_ID, "reviews")
    assert download(file, home, HASTY).read_bytes() == CONTENT
    assert (home / "labels.txt").read_bytes() == b"of another set"
