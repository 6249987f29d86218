"""Where runs are recorded: SQLite in the home directory, or `MLFLOW_TRACKING_URI`."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from sqlalchemy.exc import SQLAlchemyError

from data_contracts.errors import UnavailableError, writing_to
from data_contracts.storage.atomic import atomic_file
from flows.addresses import is_web_address, without_credentials
from flows.home import home, lock_file
from flows.mlflow_address import artifact_root, database_uri, own_database, tracking_uri

# Otherwise the UI opens in its layout for language models.
_EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}

_Result = TypeVar("_Result")


class TrackingError(UnavailableError):
    """MLflow could not be reached, or refused a request."""


def ask(request: Callable[[MlflowClient], _Result]) -> _Result:
    """Every use of MLflow goes through here, off the main thread so that no signal cuts it short.

    Ctrl-C inside one of MLflow's transactions leaves SQLite locked, and the run marked as running.
    """
    try:
        with writing_to(home()), ThreadPoolExecutor(1) as pool:
            return pool.submit(lambda: request(_client())).result()
    except (MlflowException, SQLAlchemyError, OSError) as error:
        raise TrackingError(
            f"cannot use MLflow at {without_credentials(tracking_uri())} ({cause_of(error)}); "
            "check MLFLOW_TRACKING_URI and run again. Finished work is kept"
        ) from None


def cause_of(error: BaseException) -> str:
    """Its first cause, without the credentials of the store's address."""
    while not isinstance(error, ConnectionError) and error.__context__:
        error = error.__context__
    uri = tracking_uri()
    return str(error).replace(uri.rstrip("/"), without_credentials(uri))


def open_experiment(name: str) -> str:
    """The experiment's id. It is created if need be."""
    # A server chooses where artifacts go. A bare database would put them in the current directory.
    artifacts = None if is_web_address(tracking_uri()) else artifact_root()

    def find_or_create(store: MlflowClient) -> str:
        with FileLock(lock_file("experiments")):
            experiment = store.get_experiment_by_name(name)
            if experiment is None:
                return store.create_experiment(name, artifacts, _EXPERIMENT_TAGS)
            if experiment.lifecycle_stage == "deleted":  # its name stays taken
                store.restore_experiment(experiment.experiment_id)
            return experiment.experiment_id

    return ask(find_or_create)


def _client() -> MlflowClient:
    uri, database = tracking_uri(), own_database()
    # A migration that is killed, or that two processes make together, breaks a database for good.
    with FileLock(lock_file("mlflow")):
        if uri == database_uri(database) and not database.exists():
            with atomic_file(database) as scratch:
                _create_database(scratch)
        return MlflowClient(uri, uri)


def _create_database(path: Path) -> None:
    """Create MLflow's tables and close the file, since Windows refuses to rename an open one."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore  # It is slow to import.

    SqlAlchemyStore(database_uri(path), artifact_root()).engine.dispose()
