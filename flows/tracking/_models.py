"""Models as MLflow holds them. We read only their weights, and run none of their code."""

import tempfile
from dataclasses import fields
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.artifacts import download_artifacts
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.utils.models import get_model_name_and_version

from data_contracts.errors import UserError
from data_contracts.read_options import ReadOptions
from flows.addresses import without_credentials
from flows.mlflow_address import tracking_uri
from flows.tracking._run import Run
from flows.tracking._store import ask, cause_of
from flows.tracking._wheel import pinned_requirements, write_wheel
from gadmore_core.serving import INPUTS

_LOADER = Path(__file__).with_name("gadmore_pyfunc.py")
_FOLDER = "model"  # among a run's artifacts


def download_model(uri: str, folder: Path) -> Path:
    """The one model file at a URI such as `models:/gadmore@champion`."""
    store = tracking_uri()

    def download(client: MlflowClient) -> None:
        try:
            download_artifacts(_resolved(uri, client), dst_path=str(folder), tracking_uri=store)
        except MlflowException as error:
            raise UserError(
                f"cannot get the model {uri} from MLflow at {without_credentials(store)} "
                f"({cause_of(error)})"
            ) from None

    ask(download)
    found = list(folder.rglob("*.safetensors"))
    if len(found) != 1:
        raise UserError(f"{uri} must hold one .safetensors model file, but holds {len(found)}")
    return found[0]


def _resolved(uri: str, client: MlflowClient) -> str:
    """MLflow's own download looks models up in its default store, whichever store it is given."""
    if not uri.startswith("models:/"):
        return uri
    name, *version = get_model_name_and_version(client, uri)
    if not version:
        return client.get_logged_model(name).artifact_location
    return _resolved(client.get_model_version_download_uri(name, *version), client)


def log_model(run: Run, weights: Path, card: str) -> str:
    """Store a pyfunc model among the run's artifacts, and return its URI."""
    from mlflow import pyfunc  # slow to import, and only retraining needs it
    from mlflow.models import Model

    description = Model(artifact_path=_FOLDER, run_id=run.id, signature=_signature()).to_dict()
    # With this set, MLflow leaves the model to check its own requests. Otherwise it would drop a
    # misspelt input before the model could refuse it.
    description["is_signature_from_type_hint"] = True
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / _FOLDER
        pyfunc.save_model(
            str(folder),
            loader_module=_LOADER.stem,
            code_paths=[str(_LOADER)],
            data_path=str(weights),
            mlflow_model=Model.from_dict(description),
            pip_requirements=pinned_requirements(),
        )
        write_wheel(folder)
        (folder / "model-card.md").write_text(card, encoding="utf-8")
        ask(lambda store: store.log_artifacts(run.id, str(folder), _FOLDER))
    return f"runs:/{run.id}/{_FOLDER}"


def _signature() -> Any:
    """The inputs and outputs that MLflow shows. `graph_of_request` is what checks a request."""
    from mlflow.models import ModelSignature
    from mlflow.types.schema import AnyType, Array, ColSpec, DataType, Object, Property, Schema

    kinds: dict[type, Any] = {bool: DataType.boolean, tuple: Array(DataType.string)}
    options = [
        Property(option.name, kinds.get(type(option.default), DataType.string), required=False)
        for option in fields(ReadOptions)
    ]
    inputs = [ColSpec(AnyType(), name, required=False) for name in INPUTS]
    outputs: dict[str, Any] = {
        "node_id": AnyType(),
        "score": DataType.double,
        "rank": DataType.long,
        "flagged": DataType.boolean,
        "reason": DataType.string,
    }
    return ModelSignature(
        Schema([*inputs, ColSpec(Object(options), "options", required=False)]),
        Schema([ColSpec(kind, name) for name, kind in outputs.items()]),
    )
