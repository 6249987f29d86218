import os
import tempfile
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


def pytest_configure(config):
    scratch = tempfile.TemporaryDirectory(prefix="gadmore-tests-", ignore_cleanup_errors=True)
    config.add_cleanup(scratch.cleanup)
    os.environ["PREFECT_HOME"] = scratch.name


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


@pytest.fixture(scope="session")
def real_graphs():
    if not MIRROR:
        pytest.skip("set GADMORE_DATA_MIRROR to a folder with the public graphs")
    return Path(MIRROR).resolve()


@pytest.fixture(scope="session")
def prefect_server():
    """A real, temporary server for the flows that run in this process."""
    from prefect.testing.utilities import prefect_test_harness

    with prefect_test_harness(server_startup_timeout=300):
        yield
