import os
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from gadmore_app.own_process import configure_process

# The developer's own servers and folders must never see a test.
# The mirror moves to another name, under which xdist's workers inherit it.
MIRROR = os.environ.setdefault("TESTS_DATA_MIRROR", os.environ.get("GADMORE_DATA_MIRROR", ""))
for name in list(os.environ):
    if name.startswith(("PREFECT_", "MLFLOW_", "GADMORE_")):
        del os.environ[name]

configure_process()  # This turns telemetry off before Prefect or MLflow is imported.

QUICK_FOLDERS = ("tests/benchmarks/", "tests/data_contracts/", "tests/gadmore_core/")


def pytest_configure(config):
    scratch = tempfile.TemporaryDirectory(prefix="gadmore-tests-", ignore_cleanup_errors=True)
    config.add_cleanup(scratch.cleanup)
    os.environ["PREFECT_HOME"] = scratch.name


def pytest_collection_modifyitems(items):
    """Run the files that start servers first, so that the workers finish together on short ones.

    By default xdist starts with the files that have the most tests. That leaves the slowest files,
    which have one or two, for the end.
    """
    sizes = Counter(item.path for item in items)
    slow = [item for item in items if not item.nodeid.startswith(QUICK_FOLDERS)]
    quick = [item for item in items if item.nodeid.startswith(QUICK_FOLDERS)]
    items[:] = slow + sorted(quick, key=lambda item: -sizes[item.path])


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, and an empty mirror so that no test can reach a download address."""
    monkeypatch.setenv("GADMORE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GADMORE_DATA_MIRROR", str(tmp_path / "mirror"))
    return tmp_path / "home"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture(scope="module")
def browser():
    from benchmarks.browser import start_chromium

    if (browser := start_chromium()) is None:
        pytest.skip("install chromium and chromedriver")
    with browser:
        yield browser


@pytest.fixture(scope="session")
def real_graphs():
    if not MIRROR:
        pytest.skip("set GADMORE_DATA_MIRROR to a folder with the public graphs")
    return Path(MIRROR).resolve()


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    """A real, temporary server for the flows that run in this process.

    The fixture's value is a copy of the server's database from before any flow has run.
    """
    from prefect.settings import get_current_settings
    from prefect.testing.utilities import prefect_test_harness

    empty = tmp_path_factory.mktemp("prefect") / "prefect.db"
    with prefect_test_harness(server_startup_timeout=300):
        url = get_current_settings().server.database.connection_url.get_secret_value()
        with (
            closing(sqlite3.connect(url.partition(":///")[2])) as live,
            closing(sqlite3.connect(empty)) as copy,
        ):
            live.backup(copy)
        yield empty


@pytest.fixture(scope="session")
def add_prefect_database(prefect_server):
    """Put an empty database in a Prefect home, which saves its server seconds of migrations.

    The tests of a first start (two runs at once, `gadmore up` and the wheel) do without it.
    """

    def add(prefect_home):
        prefect_home.mkdir(parents=True)
        shutil.copy(prefect_server, prefect_home)

    return add


@pytest.fixture(scope="session")
def empty_mlflow_database(tmp_path_factory):
    from flows.tracking._store import _create_database

    home = tmp_path_factory.mktemp("mlflow")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GADMORE_HOME", str(home))
        _create_database(home / "mlflow.db")
    return home / "mlflow.db"


@pytest.fixture
def mlflow_database(home, empty_mlflow_database):
    """Put an empty MLflow database in the home, since creating one takes over a second."""
    home.mkdir(exist_ok=True)
    shutil.copy(empty_mlflow_database, home)
