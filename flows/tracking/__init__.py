"""MLflow behind a thin adapter. Runs are named by id, since its active run is per thread."""

from flows.tracking._models import download_model
from flows.tracking._run import Run, start_run
from flows.tracking._store import how_to_view, tracking_uri

__all__ = ["Run", "download_model", "how_to_view", "start_run", "tracking_uri"]
