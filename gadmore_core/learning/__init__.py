"""Learning from reviewers' verdicts, on their own graph and for later exports."""

from gadmore_core.learning._ageing import NEW_EVIDENCE, grounds_of, has_new_evidence
from gadmore_core.learning._attributes import columns_of
from gadmore_core.learning._examples import Rows
from gadmore_core.learning._known import KnownNodes, Labels, known_nodes, note_absent, positions_of
from gadmore_core.learning._lesson import Lesson
from gadmore_core.learning._ranks import MISSING, levels, ranks, surprises_of
from gadmore_core.learning._study import Study, lesson_from
from gadmore_core.learning._trees import add_trees, boosted_trees

__all__ = [
    "MISSING",
    "NEW_EVIDENCE",
    "KnownNodes",
    "Labels",
    "Lesson",
    "Rows",
    "Study",
    "add_trees",
    "boosted_trees",
    "columns_of",
    "grounds_of",
    "has_new_evidence",
    "known_nodes",
    "lesson_from",
    "levels",
    "note_absent",
    "positions_of",
    "ranks",
    "surprises_of",
]
