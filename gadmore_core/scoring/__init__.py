"""How calibrated evidence becomes one score, as learned on generated practice tasks."""

from gadmore_core.scoring._router import EvidenceRouter, RouterSettings
from gadmore_core.scoring._training import Lesson, lesson_from, train_router

__all__ = ["EvidenceRouter", "Lesson", "RouterSettings", "lesson_from", "train_router"]
