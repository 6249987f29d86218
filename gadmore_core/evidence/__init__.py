"""Named kinds of evidence that mean the same on any graph, each measured by a few signals."""

from gadmore_core.evidence._coverage import level_contributions, with_table_signals
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._measure import NUM_TRAITS, measure_evidence
from gadmore_core.evidence._reconstruction import RECONSTRUCTION_SIGNAL, reconstruction_signal
from gadmore_core.evidence._signals import KINDS, SIGNALS, among_peers, by_kind
from gadmore_core.evidence._structural_signals import structural_signals
from gadmore_core.evidence._table import EvidenceTable, Signal

__all__ = [
    "KINDS",
    "NUM_TRAITS",
    "RECONSTRUCTION_SIGNAL",
    "SIGNALS",
    "Edges",
    "EvidenceTable",
    "Signal",
    "among_peers",
    "by_kind",
    "level_contributions",
    "measure_evidence",
    "reconstruction_signal",
    "structural_signals",
    "with_table_signals",
]
