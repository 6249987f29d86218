"""Models that MLflow holds. Only their weights are read, and none of their code."""

from pathlib import Path

from mlflow.artifacts import download_artifacts
from mlflow.exceptions import MlflowException

from data_contracts.errors import UserError
from flows.tracking._store import store_and_cause, tracking_uri


def download_model(uri: str, folder: Path) -> Path:
    """The one model file at a URI such as `runs:/RUN_ID/model.safetensors`."""
    store = tracking_uri()
    try:
        download_artifacts(uri, dst_path=str(folder), tracking_uri=store, registry_uri=store)
    except (MlflowException, OSError) as error:
        shown, cause = store_and_cause(error)
        raise UserError(f"cannot get the model {uri} from MLflow at {shown} ({cause})") from None
    found = list(folder.rglob("*.safetensors"))
    if len(found) != 1:
        raise UserError(f"{uri} must hold one .safetensors model file, but holds {len(found)}")
    return found[0]
