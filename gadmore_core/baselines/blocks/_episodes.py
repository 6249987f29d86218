"""ARC's training episodes, which IA-GGAD shares."""

import numpy as np
import torch
from torch import Tensor

from data_contracts.errors import InvalidDataError
from gadmore_core.baselines.blocks._affinity import row_dots, unit_rows

CONTEXT_NODES = 10


def draw_episode(labels: Tensor, rng: np.random.Generator) -> tuple[Tensor, list[int]]:
    """All the anomalies, as many normal queries, and then a normal context; with those counts."""
    anomalies, normals = labels.nonzero()[:, 0], (~labels).nonzero()[:, 0]
    needed = len(anomalies) + CONTEXT_NODES
    if len(normals) < needed:
        raise InvalidDataError(f"a source needs {needed} normal nodes, but has {len(normals)}")
    drawn = normals[torch.as_tensor(rng.choice(len(normals), needed, replace=False))]
    return torch.cat([anomalies, drawn]), [len(anomalies), len(anomalies), CONTEXT_NODES]


def cosine_loss(queries: Tensor, goals: Tensor) -> Tensor:
    """The first half are anomalies, pushed from their goals; the rest are pulled to theirs."""
    anomalous, normal = row_dots(unit_rows(queries), unit_rows(goals)).chunk(2)
    return anomalous.relu().mean() + (1 - normal).mean()
