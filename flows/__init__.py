"""Everything that runs a job. The public Python interface is `gadmore_core`, not this package."""

import atexit
import gc
import os

# Prefect and MLflow report usage unless told otherwise before they are imported.
_TELEMETRY_OFF = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
_MLFLOW = {
    # Its own settings wait four minutes before they admit that its server is down.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "4",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}
# torch reads these as it loads. Huge pages save page faults on its large temporaries, and
# threads that stop spinning sooner halve the run time when another process wants the cores.
_TORCH_TUNING = {"THP_MEM_ALLOC_ENABLE": "1", "GOMP_SPINCOUNT": "2000"}

for _name, _value in (_TELEMETRY_OFF | _MLFLOW | _TORCH_TUNING).items():
    os.environ.setdefault(_name, _value)

# Our libraries make a million lasting objects, which Python would search for cycles again and again
# as they load, and once more as it exits.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
