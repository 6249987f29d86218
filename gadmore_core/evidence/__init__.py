"""Named kinds of evidence that mean the same on any graph, each measured by a few signals."""

from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._measure import NUM_TRAITS, Evidence, measure_evidence
from gadmore_core.evidence._reconstruction import RECONSTRUCTION_SIGNAL, reconstruction_signal
from gadmore_core.evidence._signals import KINDS, SIGNALS

__all__ = [
    "KINDS",
    "NUM_TRAITS",
    "RECONSTRUCTION_SIGNAL",
    "SIGNALS",
    "Edges",
    "Evidence",
    "measure_evidence",
    "reconstruction_signal",
]
