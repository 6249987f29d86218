"""Training the evidence combiner to tell planted anomalies from normal nodes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from data_contracts.graph import Array
from gadmore_core.evidence import INPUTS, TRAITS, EvidenceTable
from gadmore_core.scoring._combiner import Combiner, Member, has_events, pieces

# Nodes kept from each task, and drawn from it in a step. Every task weighs the same.
_KEPT_ANOMALIES, _KEPT_NORMALS = 128, 896
_STEP_ANOMALIES, _STEP_NORMALS = 16, 48
_STEP_TASKS = 48
_LEAST_TRAIT_SPREAD = 1e-3


@dataclass(frozen=True)
class TaskSample:
    """All that the combiner needs from one practice task."""

    surprises: Array  # [1024, inputs], the anomalies first
    traits: Array


def sample_of_task(evidence: EvidenceTable, labels: Array, rng: np.random.Generator) -> TaskSample:
    """Keep a fixed number of a practice task's nodes. `labels` are true for a planted anomaly."""
    return sample_of(evidence.inputs(), (*INPUTS,), evidence.traits, labels, rng)


def sample_of(
    inputs: Mapping[str, Array],
    names: Sequence[str],
    traits: Array,
    labels: Array,
    rng: np.random.Generator,
) -> TaskSample:
    """Keep a fixed number of rows, with a column for each of `names`."""
    absent = np.zeros(len(labels), np.float32)
    surprises = np.nan_to_num(np.column_stack([inputs.get(name, absent) for name in names]))
    anomalies = rng.choice(np.flatnonzero(labels), _KEPT_ANOMALIES)
    normals = rng.choice(np.flatnonzero(~labels), _KEPT_NORMALS)
    return TaskSample(surprises[np.concatenate([anomalies, normals])], traits)


def train_combiner(
    combiner: Combiner, samples: Sequence[TaskSample], rng: torch.Generator
) -> float:
    """Trains in place, and returns the members' mean loss over their last tenth of the steps."""
    surprises = torch.from_numpy(np.stack([sample.surprises for sample in samples]))
    traits = torch.from_numpy(np.stack([sample.traits for sample in samples]))
    losses = [_train_member(combiner, own, surprises, traits, rng) for own in combiner.members]
    for row in {has_events(sample.traits) for sample in samples}:
        own = [sample for sample in samples if has_events(sample.traits) == row]
        combiner.flag_margins[row] = _flag_margin(combiner, own)
    return float(np.mean(losses))


def _flag_margin(combiner: Combiner, samples: Sequence[TaskSample]) -> float:
    """How far above their task's median all but a few of the innocent nodes stay."""
    margins = []
    for sample in samples:
        inputs = dict(zip(combiner.inputs, sample.surprises[_KEPT_ANOMALIES:].T, strict=True))
        scores = np.sum(list(combiner.contributions(inputs, sample.traits).values()), axis=0)
        margins.append(scores - np.median(scores))
    return float(np.quantile(margins, 1 - combiner.settings.false_alarms))


def _train_member(
    combiner: Combiner, member: Member, surprises: Tensor, traits: Tensor, rng: torch.Generator
) -> float:
    settings = combiner.settings
    member.trait_mean.copy_(traits.mean(dim=0))
    member.trait_spread.copy_(traits.std(dim=0, correction=0) + _LEAST_TRAIT_SPREAD)
    is_table = traits[:, TRAITS.index("events"), None, None] > 0
    traits = member.standardised(traits)
    optimiser = torch.optim.AdamW(member.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, settings.learning_rate, total_steps=settings.steps
    )
    labels = (torch.arange(_STEP_ANOMALIES + _STEP_NORMALS) < _STEP_ANOMALIES).float()
    is_present = surprises.any(dim=1, keepdim=True).float()

    # Drawing fresh noise would take a third of each step, so a step takes a random part of this.
    shape = (_STEP_TASKS, len(labels), len(combiner.inputs))
    pool = settings.signal_noise * torch.randn(4 * math.prod(shape), generator=rng)

    losses = []
    for _ in range(settings.steps):
        tasks = torch.randint(len(surprises), (_STEP_TASKS,), generator=rng)
        anomalies = torch.randint(_KEPT_ANOMALIES, (_STEP_TASKS, _STEP_ANOMALIES), generator=rng)
        normals = torch.randint(_KEPT_NORMALS, (_STEP_TASKS, _STEP_NORMALS), generator=rng)
        rows = surprises[tasks[:, None], torch.cat([anomalies, _KEPT_ANOMALIES + normals], dim=1)]
        planted, ordinary = rows[:, :_STEP_ANOMALIES], rows[:, -_STEP_ANOMALIES:]
        is_faint = torch.rand(_STEP_TASKS, _STEP_ANOMALIES, 1, generator=rng) < settings.faint
        is_faint &= is_table[tasks]
        planted.lerp_(ordinary, is_faint * torch.rand(is_faint.shape, generator=rng))
        start = int(torch.randint(len(pool) - rows.numel(), (), generator=rng))
        rows.addcmul_(pool[start:][: rows.numel()].view(shape), is_present[tasks])
        blur = settings.trait_noise * torch.randn(_STEP_TASKS, traits.shape[1], generator=rng)

        prior, weights = member(traits[tasks] + blur)
        logits = (pieces(rows) @ weights.mT + prior[:, None]).logsumexp(dim=2)
        loss = functional.binary_cross_entropy_with_logits(logits, labels.expand_as(logits))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    return float(np.mean(losses[-settings.steps // 10 :]))
