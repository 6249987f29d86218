import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest
import uvicorn

from data_contracts.read_options import ReadOptions
from gadmore_app.review import sources
from gadmore_app.review.app import ReviewApp
from gadmore_app.review.desk import Desk
from gadmore_app.service.processes import listening_on
from tests.pages import hostile_example


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The example with hostile text, read and scored once."""
    folder = tmp_path_factory.mktemp("example")
    paths = (folder / "payments.csv", folder / "accounts.csv")
    for table, path in zip(hostile_example(), paths, strict=True):
        table.to_csv(path, index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GADMORE_HOME", str(folder))
        source = sources.of_export(*paths, ReadOptions(), None, "bank")
    return source, source.detector.examine(source.graph)


@contextmanager
def _serving(source, examination):
    desk = Desk(source, examination or source.detector.examine(source.graph))
    app, listener = ReviewApp(desk), listening_on(0, "")
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
    thread = threading.Thread(target=server.run, args=[[listener]])
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    root = f"{origin}/{app.gate.token}/"
    thread.start()
    try:
        with httpx.Client(base_url=root, trust_env=False, verify=False, timeout=60) as client:

            def decide(subject, decision, note=""):
                body = {"subject": subject, "decision": decision, "note": note}
                return client.post("decide", json=body).raise_for_status().json()["action"]

            def verdicts():
                return dict(desk.state().ledger.standing[["node_id", "label"]].to_numpy())

            yield SimpleNamespace(**locals(), gate=app.gate)
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture
def serve():
    """Starts the app on a source, in this process, with its store in the test's own home."""
    with ExitStack() as stack:
        yield lambda source, examination=None: stack.enter_context(_serving(source, examination))


@pytest.fixture
def app(serve, example):
    return serve(replace(example[0], title="<i>payments</i>.csv"), example[1])
