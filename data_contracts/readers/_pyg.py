"""A PyTorch Geometric `Data` object saved by `torch.save`, bare or inside a zip file."""

import io
import pickle
import zipfile
from pathlib import Path
from typing import Any

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph
from data_contracts.readers._contents import FileContents, optional_part, require_name
from data_contracts.torchscript import without_torchscript_warnings


def read_zipped_pyg(path: Path) -> FileContents:
    with zipfile.ZipFile(path) as archive:
        members = [
            name
            for name in archive.namelist()
            if name.lower().endswith(".pt") and not name.startswith("__MACOSX/")
        ]
        if len(members) != 1:
            raise InvalidDataError(f"it must hold exactly one .pt file, but holds {len(members)}")
        return read_pyg(io.BytesIO(archive.read(members[0])))


def read_pyg(file: Path | io.BytesIO) -> FileContents:
    stored = _load_without_code(file)
    graph = Graph(
        x=stored[require_name(stored, ("x",))],
        edge_index=stored[require_name(stored, ("edge_index",))],
    )
    return FileContents(graph, optional_part(stored, ("y",)))


def _load_without_code(file: Path | io.BytesIO) -> dict[str, Any]:
    import torch

    with without_torchscript_warnings():
        from torch_geometric.data.data import Data, DataEdgeAttr, DataTensorAttr
        from torch_geometric.data.storage import GlobalStorage

    try:
        with torch.serialization.safe_globals([Data, DataEdgeAttr, DataTensorAttr, GlobalStorage]):
            data = torch.load(file, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise InvalidDataError(
            "it is not a plain PyG Data object of tensors. Anything else could run code when "
            "loaded, so it is refused; save Data(x=..., edge_index=...) alone"
        ) from error
    if not isinstance(data, Data):
        raise InvalidDataError(f"it holds a {type(data).__name__}, not a PyG Data object")
    return {
        name: value.detach().to_dense().numpy()
        for name, value in data.to_dict().items()
        if isinstance(value, torch.Tensor)
    }
