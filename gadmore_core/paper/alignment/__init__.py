"""Multi-curvature feature alignment and propagation (the paper's section IV-A)."""

from gadmore_core.paper.alignment._align import AlignedGraph, align
from gadmore_core.paper.alignment._settings import AlignmentSettings

__all__ = ["AlignedGraph", "AlignmentSettings", "align"]
