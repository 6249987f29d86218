"""Where runs are recorded: SQLite in the home directory, or `MLFLOW_TRACKING_URI`."""

import logging
import os
import shlex
import sysconfig
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import ParamSpec, TypeVar
from urllib.parse import quote

from filelock import FileLock
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from data_contracts.errors import UserError
from flows.addresses import is_web_address, without_credentials
from flows.home import home

logging.getLogger("mlflow").setLevel(logging.WARNING)

# Otherwise the UI opens in its layout for language models.
_EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def tracking_uri() -> str:
    database = quote((home() / "mlflow.db").as_posix(), safe="/: ")
    return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{database}"


def client() -> MlflowClient:
    return MlflowClient(tracking_uri())


def uninterrupted(
    write: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    """Finish a write even if a signal arrives, by making it off the main thread.

    Ctrl-C inside one of MLflow's transactions leaves SQLite locked, and the run marked as running.
    """
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(write, *args, **kwargs).result()


def open_experiment(name: str) -> str:
    """The experiment's id. It is created, with the database, if need be."""
    uri = tracking_uri()
    # A server chooses where artifacts go. A bare database would put them in the current directory.
    artifacts = None if is_web_address(uri) else (home() / "artifacts").as_uri()
    try:
        # Two processes that migrate a new database together break it for good.
        with FileLock(home() / ".mlflow.lock"):
            store = client()
            experiment = store.get_experiment_by_name(name)
            if experiment is None:
                return store.create_experiment(name, artifacts, _EXPERIMENT_TAGS)
            if experiment.lifecycle_stage == "deleted":  # its name stays taken
                store.restore_experiment(experiment.experiment_id)
            return experiment.experiment_id
    except MlflowException as error:
        shown, cause = store_and_cause(error)
        raise UserError(
            f"cannot use MLflow at {shown}; check MLFLOW_TRACKING_URI ({cause})"
        ) from None


def store_and_cause(error: Exception) -> tuple[str, str]:
    """The store's address and an error's text, neither with the address's credentials."""
    uri = tracking_uri()
    shown = without_credentials(uri)
    return shown, str(error).replace(uri.rstrip("/"), shown)


def how_to_view() -> str:
    uri = without_credentials(tracking_uri())
    if is_web_address(uri):
        return f"The run is in MLflow at {uri}"
    mlflow = Path(sysconfig.get_path("scripts")) / "mlflow"
    command = shlex.join([str(mlflow), "ui", "--workers", "1", "--backend-store-uri", uri])
    return (
        "To review the run in MLflow, start this and open http://127.0.0.1:5000\n"
        f"  DO_NOT_TRACK=1 MLFLOW_MODEL_CATALOG_URI= {command}"
    )
