"""What `gadmore review` refuses before any browser opens."""

import socket

import pytest

from tests.support import EXAMPLE


@pytest.fixture(autouse=True)
def no_server(monkeypatch):
    monkeypatch.setattr("gadmore_app.review.server.serve", lambda *_, **__: print("serving"))


def test_a_taken_port_is_named(gadmore):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, printed = gadmore("review", EXAMPLE[0], "--port", port := taken.getsockname()[1])
    assert status == 2 and f"port {port}" in printed.err and printed.out == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a graph"),
        (["absent.csv"], "no such file"),
        (["broken.npz"], "broken.npz"),
        ([EXAMPLE[0], "--name", "../up"], "cannot be a name"),
        ([EXAMPLE[0], "--model", "broken.npz"], "broken.npz"),
        (["--name", "bank"], "no monitor named bank"),
        (["--name", "bank", "--undirected"], "a monitor remembers"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_no_store(gadmore, write, home, arguments, message):
    write("broken.npz", "not a graph")
    status, printed = gadmore("review", *arguments)
    assert status == 2 and message in printed.err and "serving" not in printed.out
    assert not (home / "cases").exists()


def test_a_file_of_labels_joins_the_named_store_once(gadmore, write):
    labels = write("labels.csv", "node_id,label\n011461,1\n005860,0\n")
    for _ in range(2):
        status, printed = gadmore("review", EXAMPLE[0], "--name", "Bank", "--labels", labels)
        assert status == 0 and "under the name bank, which has 2 verdicts" in printed.out
