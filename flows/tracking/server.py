"""MLflow's server, with the view that suits our runs, and with artifacts for remote clients."""

import os
import re
from pathlib import Path

from flask import Response, request
from mlflow.server import app
from mlflow.server.constants import ARTIFACTS_DESTINATION_ENV_VAR
from mlflow.server.fastapi_app import create_fastapi_app
from starlette.types import ASGIApp

# MLflow's pages start in the view for language models, where gadmore's experiments look empty. They
# forget a view that the address names at the first click, but keep one in the browser's storage.
_CHOOSE_VIEW = (
    """<script>localStorage["mlflow.workflowType_v1"] ??= '"machine_learning"'</script>"""
)


def create_app() -> ASGIApp:
    """MLflow's own app, with both changes."""
    app.view_functions["serve"] = _front_page
    app.after_request(_with_served_artifacts)
    return create_fastapi_app()


def _front_page() -> str:
    page = Path(app.static_folder or "", "index.html").read_text(encoding="utf-8")
    return page.replace("<head>", f"<head>{_CHOOSE_VIEW}", 1)


def _with_served_artifacts(response: Response) -> Response:
    """Tell clients to ask this server for the artifacts, since they may not see its disk.

    The database keeps its `file://` addresses, so that it still works while no server runs.
    """
    if request.path.startswith("/api/") and response.is_json and not response.is_streamed:
        folder = re.escape(os.environ[ARTIFACTS_DESTINATION_ENV_VAR].encode())
        stored = rb'("artifact_uri":\s*")' + folder + b"/"
        response.set_data(re.sub(stored, rb"\1mlflow-artifacts:/", response.get_data()))
    return response
