"""Named kinds of evidence that mean the same on any graph, each measured by a few signals."""

from gadmore_core.evidence._coverage import level_contributions, with_table_signals
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._inputs import INPUTS, KINDS, TRAITS
from gadmore_core.evidence._measure import measure_evidence
from gadmore_core.evidence._reconstruction import RECONSTRUCTION_SIGNAL, reconstruction_signal
from gadmore_core.evidence._settings import EvidenceSettings
from gadmore_core.evidence._signals import SIGNALS
from gadmore_core.evidence._table import EvidenceTable, Signal
from gadmore_core.evidence._whole_table import LinkEvidence, evidence_table

__all__ = [
    "INPUTS",
    "KINDS",
    "RECONSTRUCTION_SIGNAL",
    "SIGNALS",
    "TRAITS",
    "Edges",
    "EvidenceSettings",
    "EvidenceTable",
    "LinkEvidence",
    "Signal",
    "evidence_table",
    "level_contributions",
    "measure_evidence",
    "reconstruction_signal",
    "with_table_signals",
]
