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
os.environ.update({name: off for name, off in TELEMETRY_OFF.items() if name not in os.environ})
