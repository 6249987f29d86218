"""Each HTTP and WebSocket library that Prefect and MLflow use, against a stand-in proxy."""

import os
from contextlib import ExitStack
from unittest.mock import patch
from urllib.request import getproxies_environment, proxy_bypass

import httpx
import pytest
import requests
from websockets.exceptions import InvalidHandshake
from websockets.sync.client import connect

from flows.datasets.catalogue import RemoteFile
from flows.datasets.download import download, git_blob_id
from gadmore_app import proxies
from gadmore_app.cli import main
from tests.flows.recording_server import CONTENT, recording_server, with_proxies

LOOPBACK = "127.0.0.1,localhost,::1"


@pytest.fixture
def proxy():
    with recording_server() as server:
        yield server


@pytest.fixture
def start():
    """Sets the user's variables until the test ends, and does what the command does first."""
    with ExitStack() as stack:

        def start(**variables):
            stack.enter_context(patch.dict(os.environ, with_proxies(**variables), clear=True))
            proxies.bypass_proxy_on_loopback()

        yield start


@pytest.mark.parametrize("exempt", [{}, {"NO_PROXY": "a.invalid"}, {"no_proxy": "a.invalid"}])
@pytest.mark.parametrize(
    ("name", "scheme"),
    [
        ("HTTP_PROXY", "http"),
        ("http_proxy", "http"),
        ("HTTPS_PROXY", "http"),  # WebSockets use this one even without TLS.
        ("ALL_PROXY", "http"),
        ("all_proxy", "socks5"),
    ],
)
def test_no_client_reaches_loopback_through_the_proxy(start, proxy, name, scheme, exempt):
    start(**{name: proxy.url.replace("http", scheme)}, **exempt)
    with recording_server() as site:
        for address in (f"{host}:{site.server_port}" for host in ("127.0.0.1", "localhost")):
            httpx.get(f"http://{address}", verify=False)
            requests.get(f"http://{address}", timeout=5)
            with pytest.raises(InvalidHandshake), connect(f"ws://{address}"):
                pass
    assert (len(site.requests), proxy.requests) == (6, [])


def test_a_download_from_outside_still_goes_through_the_proxy(start, proxy, home, write):
    start(HTTP_PROXY=proxy.url, GADMORE_DATA_MIRROR="")
    file = RemoteFile("http://graphs.invalid/g.mat", git_blob_id(write("g.mat", CONTENT)))
    assert download(file, home).read_bytes() == CONTENT
    assert proxy.requests == ["GET http://graphs.invalid/g.mat HTTP/1.1"]


@pytest.mark.parametrize(
    ("given", "lower", "upper"),
    [
        ({"NO_PROXY": "a, .b"}, f"a,.b,{LOOPBACK}", f"a,.b,{LOOPBACK}"),
        ({"no_proxy": "a", "NO_PROXY": "b"}, f"a,{LOOPBACK}", f"b,{LOOPBACK}"),
        ({"no_proxy": "", "NO_PROXY": "127.0.0.1"}, LOOPBACK, LOOPBACK),
        ({"NO_PROXY": "*"}, "*", "*"),
    ],
)
def test_the_users_own_exemptions_are_kept(start, proxy, given, lower, upper):
    start(HTTP_PROXY=proxy.url, **given)
    assert (os.environ["no_proxy"], os.environ["NO_PROXY"]) == (lower, upper)


def test_a_named_server_is_exempt_only_on_a_loopback_address(start, proxy):
    servers = {"MLFLOW_TRACKING_URI": "http://127.0.1.1:5", "PREFECT_API_URL": "http://192.0.2.1"}
    start(HTTP_PROXY=proxy.url, **servers)
    assert proxy_bypass("127.0.1.1") and not proxy_bypass("192.0.2.1")


def test_the_systems_proxy_stays_in_force(start, proxy, monkeypatch):
    """On macOS and Windows, Python asks the system only while the environment says nothing."""
    monkeypatch.setattr(
        proxies, "getproxies", lambda: getproxies_environment() or {"https": proxy.url}
    )
    start()
    assert getproxies_environment() == {"https": proxy.url, "no": LOOPBACK}


def test_a_proxy_that_cannot_be_used_is_one_message(start, proxy, capsys):
    start(ALL_PROXY=proxy.url.replace("http://", "socks://user:secret@"))
    assert main(["up"]) == 2
    message = capsys.readouterr().err
    assert "ALL_PROXY" in message and "secret" not in message
