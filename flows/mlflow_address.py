"""Where MLflow keeps its runs, known without importing it."""

import os
import shlex
import sysconfig
from pathlib import Path
from urllib.parse import quote

from flows.addresses import is_web_address, without_credentials
from flows.home import home


def tracking_uri() -> str:
    """The user's own `MLFLOW_TRACKING_URI`, or else the database in the home directory."""
    return os.environ.get("MLFLOW_TRACKING_URI") or database_uri(own_database())


def own_database() -> Path:
    return home() / "mlflow.db"


def database_uri(path: Path) -> str:
    """The address by which MLflow opens the SQLite file at `path`."""
    return f"sqlite:///{quote(path.as_posix(), safe='/: ')}"


def artifact_root() -> str:
    return (home() / "artifacts").as_uri()


def how_to_view() -> str:
    """Tell the user where to see a run, or how to start MLflow's page for it."""
    uri = without_credentials(tracking_uri())
    if is_web_address(uri):
        return f"The run is in MLflow at {uri}"
    mlflow = Path(sysconfig.get_path("scripts")) / "mlflow"
    command = shlex.join([str(mlflow), "ui", "--workers", "1", "--backend-store-uri", uri])
    return (
        "To review the run in MLflow, start gadmore up, or this, and open http://127.0.0.1:5000\n"
        f"  DO_NOT_TRACK=1 MLFLOW_MODEL_CATALOG_URI= {command}"
    )
