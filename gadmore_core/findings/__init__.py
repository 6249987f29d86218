"""From a method's scores to what an analyst reads: flags, rings and reasons."""

from gadmore_core.findings._examination import Examination, evidence_frame
from gadmore_core.findings._reasons import Reasons
from gadmore_core.findings._rings import rings_of

__all__ = ["Examination", "Reasons", "evidence_frame", "rings_of"]
