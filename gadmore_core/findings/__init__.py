"""From a method's scores to what an analyst reads: flags, rings and reasons."""

from gadmore_core.findings._examination import Examination, evidence_frame
from gadmore_core.findings._reasons import NOTHING, Reasons, Statement
from gadmore_core.findings._rings import Rings, rings_of
from gadmore_core.findings._standings import Standings

__all__ = [
    "NOTHING",
    "Examination",
    "Reasons",
    "Rings",
    "Standings",
    "Statement",
    "evidence_frame",
    "rings_of",
]
