"""Learning from reviewers' verdicts, on their own graph and for later exports."""

from gadmore_core.learning._ageing import NEW_EVIDENCE, grounds_of, has_new_evidence
from gadmore_core.learning._attributes import columns_of
from gadmore_core.learning._known import KnownNodes, Labels, known_nodes, note_absent, positions_of
from gadmore_core.learning._lesson import Lesson
from gadmore_core.learning._study import Study, lesson_from

__all__ = [
    "NEW_EVIDENCE",
    "KnownNodes",
    "Labels",
    "Lesson",
    "Study",
    "columns_of",
    "grounds_of",
    "has_new_evidence",
    "known_nodes",
    "lesson_from",
    "note_absent",
    "positions_of",
]
