"""Training without labels on source graphs (the paper's section IV-D and algorithm 1)."""

from gadmore_core.paper.training._batch import Batch
from gadmore_core.paper.training._losses import compute_losses
from gadmore_core.paper.training._settings import TrainingSettings
from gadmore_core.paper.training._trainer import Trainer

__all__ = ["Batch", "Trainer", "TrainingSettings", "compute_losses"]
