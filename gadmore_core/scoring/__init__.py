"""How calibrated evidence becomes one score, as learned on generated practice tasks."""

from gadmore_core.scoring._combiner import Combiner, CombinerSettings, pieces
from gadmore_core.scoring._training import TaskSample, sample_of, sample_of_task, train_combiner
from gadmore_core.scoring._weighing import weigh

__all__ = [
    "Combiner",
    "CombinerSettings",
    "TaskSample",
    "pieces",
    "sample_of",
    "sample_of_task",
    "train_combiner",
    "weigh",
]
