"""Settings for a whole process. Only the program that owns the process may apply them."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path

# prefect.yaml repeats these as job variables, for workers that gadmore did not start.
ENVIRONMENT = {
    # Prefect and MLflow report usage unless they are told otherwise before they are imported.
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    # By default, MLflow waits four minutes before it admits that its server is down.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "4",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    # gadmore reports its own progress, so MLflow's would only clutter the output.
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    # torch reads these as it loads. Huge pages save page faults on its large temporaries, and
    # threads that stop spinning sooner halve the run time when another process wants the cores.
    "THP_MEM_ALLOC_ENABLE": "1",
    "GOMP_SPINCOUNT": "2000",
}

_FIRST_ON_PATH = str(Path(__file__).with_name("first_on_path"))


def configure_process() -> None:
    """Apply gadmore's settings. Call this before torch, Prefect or MLflow is imported.

    A variable that is already set keeps its value. Child processes inherit the variables.
    """
    for name, value in ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    # Our libraries make a million lasting objects, which Python would otherwise search for cycles
    # again and again as they load.
    gc.set_threshold(100_000)
    # This logger prints a traceback for each database error, which gadmore reports in one line.
    logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)


def run_and_exit(program: Callable[[], int]) -> None:
    """Run `program`, and end the process with the status that it returns.

    Python would spend half a second freeing our libraries' objects one by one as it exits. That
    last step is skipped. Threads still finish, and the exit handlers of `program` still run.
    """
    status = None

    @atexit.register  # Handlers run in reverse order, so this one comes after the program's.
    def leave() -> None:
        if status is not None:
            logging.shutdown()
            for stream in filter(None, (sys.stdout, sys.stderr)):  # A closed one is None.
                stream.flush()
            os._exit(status)

    status = program()
    sys.exit(status)


def prefer_our_flows() -> None:
    """Make `flows` mean gadmore's, even if the user has one. Call this before it is imported."""
    if _FIRST_ON_PATH not in sys.path:
        sys.path.insert(0, _FIRST_ON_PATH)


def child_python_path() -> str:
    """Return the `PYTHONPATH` that does the same for a child process and all of its own."""
    return os.pathsep.join(filter(None, [_FIRST_ON_PATH, os.environ.get("PYTHONPATH")]))
