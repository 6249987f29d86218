"""Everything that runs a job. The public Python interface is `gadmore_core`, not this package."""

import os

# Prefect and MLflow report usage unless told otherwise before they are imported.
TELEMETRY_OFF = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
}

# torch reads these as it loads. Huge pages save page faults on its large temporaries, and
# threads that stop spinning sooner halve the run time when another process wants the cores.
_TORCH_TUNING = {"THP_MEM_ALLOC_ENABLE": "1", "GOMP_SPINCOUNT": "2000"}

for _name, _value in (TELEMETRY_OFF | _TORCH_TUNING).items():
    os.environ.setdefault(_name, _value)
