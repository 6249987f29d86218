"""A PyTorch Geometric `Data` object saved by `torch.save`, bare or inside a zip file."""

import io
import pickle
import zipfile
from pathlib import Path
from typing import Any

from data_contracts.errors import InvalidDataError
from gadmore_core.numerics.torchscript import without_torchscript_warnings
from gadmore_core.reading.matrices._contents import FileContents, Parts, graph_of_edges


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
    """Read a saved `Data` object without running any code from `file`."""
    return contents_of_data(_load_without_code(file))


def contents_of_data(data: Any) -> FileContents:
    """The graph and the labels of a PyG `Data` object."""
    import torch

    if not hasattr(type(data), "edge_index"):
        raise InvalidDataError(f"it is a {type(data).__name__}, not a PyG Data object")
    parts = Parts(
        {
            name: value.detach().cpu().to_dense().numpy() if torch.is_tensor(value) else value
            for name, value in data.to_dict().items()
        }
    )
    x = parts.optional("x")
    if x is not None and x.ndim == 1:
        x = x[:, None]
    graph = graph_of_edges(parts.required("edge_index"), x, parts.optional("num_nodes"))
    return parts.contents(graph, "y")


def _load_without_code(file: Path | io.BytesIO) -> Any:
    import torch

    with without_torchscript_warnings():
        from torch_geometric.data.data import Data, DataEdgeAttr, DataTensorAttr
        from torch_geometric.data.storage import GlobalStorage

    try:
        with torch.serialization.safe_globals([Data, DataEdgeAttr, DataTensorAttr, GlobalStorage]):
            return torch.load(file, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise InvalidDataError(
            "it is not a plain PyG Data object of tensors. Anything else could run code when "
            "loaded, so it is refused; save Data(x=..., edge_index=...) alone"
        ) from error
