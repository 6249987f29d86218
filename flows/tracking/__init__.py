"""MLflow behind a thin adapter. Runs are named by id, since its active run is per thread."""

from flows.tracking._abandoned import end_abandoned_runs
from flows.tracking._models import download_model, log_model
from flows.tracking._registry import Registry, Version
from flows.tracking._run import GraphUse, Run, start_run
from flows.tracking._store import TrackingError

__all__ = [
    "GraphUse",
    "Registry",
    "Run",
    "TrackingError",
    "Version",
    "download_model",
    "end_abandoned_runs",
    "log_model",
    "start_run",
]
