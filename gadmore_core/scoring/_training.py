"""Training the evidence combiner to tell planted anomalies from normal nodes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from data_contracts.graph import Array
from gadmore_core.scoring._combiner import Combiner, pieces

# Nodes kept from each task, and drawn from it in a step. Every task weighs the same.
_KEPT_ANOMALIES, _KEPT_NORMALS = 128, 896
_STEP_ANOMALIES, _STEP_NORMALS = 16, 64
_STEP_TASKS = 64


@dataclass(frozen=True)
class TaskSample:
    """All that the combiner needs from one practice task."""

    signals: Array  # [1024, signals], the anomalies first
    traits: Array


def sample_of_task(
    signals: Array, traits: Array, labels: Array, rng: np.random.Generator
) -> TaskSample:
    """Keep a fixed number of a practice task's nodes, so that every task weighs the same.

    Args:
        signals: The surprises, `[num_nodes, signals]`.
        traits: The statistics of the task's graph.
        labels: `[num_nodes]`, true for a planted anomaly.
        rng: Chooses the nodes.
    """
    anomalies = rng.choice(np.flatnonzero(labels), _KEPT_ANOMALIES)
    normals = rng.choice(np.flatnonzero(~labels), _KEPT_NORMALS)
    return TaskSample(signals[np.concatenate([anomalies, normals])], traits)


def train_combiner(
    combiner: Combiner, samples: Sequence[TaskSample], rng: torch.Generator
) -> float:
    """Trains in place, and returns the members' mean loss over their last tenth of the steps."""
    signals = torch.from_numpy(np.stack([sample.signals for sample in samples]))
    traits = torch.from_numpy(np.stack([sample.traits for sample in samples]))
    combiner.trait_mean.copy_(traits.mean(dim=0))
    combiner.trait_spread.copy_(traits.std(dim=0, correction=0) + 1e-3)
    traits = combiner.standardised(traits)
    losses = [_train_member(combiner, member, signals, traits, rng) for member in combiner.members]
    return float(np.mean(losses))


def _train_member(
    combiner: Combiner, member: nn.Module, signals: Tensor, traits: Tensor, rng: torch.Generator
) -> float:
    settings = combiner.settings
    optimiser = torch.optim.AdamW(member.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, settings.learning_rate, total_steps=settings.steps
    )
    labels = (torch.arange(_STEP_ANOMALIES + _STEP_NORMALS) < _STEP_ANOMALIES).float()

    def noisy(values: Tensor, size: float) -> Tensor:
        return values + size * torch.randn(values.shape, generator=rng)

    losses = []
    for _ in range(settings.steps):
        tasks = torch.randint(len(signals), (_STEP_TASKS,), generator=rng)
        anomalies = torch.randint(_KEPT_ANOMALIES, (_STEP_TASKS, _STEP_ANOMALIES), generator=rng)
        normals = torch.randint(_KEPT_NORMALS, (_STEP_TASKS, _STEP_NORMALS), generator=rng)
        rows = signals[tasks[:, None], torch.cat([anomalies, _KEPT_ANOMALIES + normals], dim=1)]

        prior, weights = member(noisy(traits[tasks], settings.trait_noise))
        sums = pieces(noisy(rows, settings.signal_noise)) @ weights.mT
        logits = (sums + prior[:, None]).logsumexp(dim=2)
        loss = functional.binary_cross_entropy_with_logits(logits, labels.expand_as(logits))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    return float(np.mean(losses[-settings.steps // 10 :]))
