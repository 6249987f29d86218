"""Where MLflow keeps its runs, known without importing it."""

import os
import shlex
import sysconfig
from pathlib import Path
from urllib.parse import quote

from flows.addresses import is_web_address, without_credentials
from flows.home import home

PAGES_VARIABLE = "GADMORE_MLFLOW_PAGES"  # `gadmore up` tells its runs where it serves the database.
_USUAL_PAGES = "http://127.0.0.1:5000"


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


def pages_address() -> str:
    """Where a browser finds MLflow's pages, or will once they are served."""
    uri = without_credentials(tracking_uri())
    return uri.rstrip("/") if is_web_address(uri) else os.environ.get(PAGES_VARIABLE, _USUAL_PAGES)


def how_to_view() -> str:
    """Tell the user where to see a run, or how to start MLflow's page for it."""
    uri = without_credentials(tracking_uri())
    if is_web_address(uri):
        return f"The run is in MLflow at {uri}"
    mlflow = Path(sysconfig.get_path("scripts")) / "mlflow"
    options = ["--app-name", "gadmore", "--workers", "1", "--backend-store-uri", uri]
    command = shlex.join([str(mlflow), "ui", *options])
    return (
        f"To review the run in MLflow, start gadmore up, or this, and open {_USUAL_PAGES}\n"
        f"  DO_NOT_TRACK=1 MLFLOW_MODEL_CATALOG_URI= {command}"
    )
