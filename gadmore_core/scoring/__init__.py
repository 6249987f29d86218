"""How calibrated evidence becomes one score, as learned on generated practice tasks."""

from gadmore_core.scoring._combiner import Combiner, CombinerSettings
from gadmore_core.scoring._training import TaskSample, sample_of_task, train_combiner
from gadmore_core.scoring._weighing import weigh

__all__ = [
    "Combiner",
    "CombinerSettings",
    "TaskSample",
    "sample_of_task",
    "train_combiner",
    "weigh",
]
