"""The GAD-MoRE network (the paper's sections IV-B, IV-C and IV-E)."""

from gadmore_core.paper.model._attention import ReferenceAttention
from gadmore_core.paper.model._backbone import Backbone
from gadmore_core.paper.model._network import Network, Noise, Reconstruction
from gadmore_core.paper.model._router import MemoryRouter, Routing
from gadmore_core.paper.model._settings import ModelSettings

__all__ = [
    "Backbone",
    "MemoryRouter",
    "ModelSettings",
    "Network",
    "Noise",
    "Reconstruction",
    "ReferenceAttention",
    "Routing",
]
