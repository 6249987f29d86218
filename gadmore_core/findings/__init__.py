"""From a method's scores to what an analyst reads: flags, rings and reasons."""

from gadmore_core.findings._examination import Examination, evidence_frame

__all__ = ["Examination", "evidence_frame"]
