"""Zero-shot graph anomaly detection.

from gadmore_core import Detector, read_graph

scores = Detector.pretrained().score(read_graph("edges.csv", nodes="nodes.csv"))
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from data_contracts.errors import GadmoreError, UserError
    from data_contracts.graph import Graph
    from gadmore_core.detector import Detector
    from gadmore_core.reading import read_graph, read_labels

__all__ = ["Detector", "GadmoreError", "Graph", "UserError", "read_graph", "read_labels"]

# Imported on first use, so that the command line starts without NumPy, pandas or torch.
_MODULES = {
    "Detector": "gadmore_core.detector",
    "GadmoreError": "data_contracts.errors",
    "Graph": "data_contracts.graph",
    "UserError": "data_contracts.errors",
    "read_graph": "gadmore_core.reading",
    "read_labels": "gadmore_core.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
