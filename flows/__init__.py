"""Everything that runs a job. The public Python interface is `gadmore_core`, not this package."""

import os

# Prefect and MLflow report usage unless told otherwise before they are imported.
_TELEMETRY_OFF = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
for _name, _value in _TELEMETRY_OFF.items():
    os.environ.setdefault(_name, _value)
