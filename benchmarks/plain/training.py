"""Equations 9 to 19 and one step of algorithm 1, with dense N x N matrices."""

import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.plain.model import BLOCK_ROWS, Forward, forward
from gadmore_core.paper.model import Network
from gadmore_core.paper.training import Batch, Trainer, TrainingSettings

_ROUND_OFF = 1e-6  # a shorter embedding has cosine 0 with everything


def step(
    trainer: Trainer, hops: Tensor, adjacency: Tensor, epoch: int, block_rows: int = BLOCK_ROWS
) -> None:
    """Update the trainer's network with its optimiser. `adjacency` is dense and normalised."""
    network, settings = trainer.network, trainer.settings
    result = forward(network, hops, network.draw_noise(len(hops), trainer.rng), block_rows)
    losses(network, result, hops[:, 0], adjacency, settings)["total"].backward()
    trainer.optimiser.step()
    trainer.optimiser.zero_grad()
    if epoch > settings.cold_start_epochs:
        update_memory(network, result, epoch, settings)


def dense_adjacency(batch: Batch) -> Tensor:
    adjacency = batch.hops.new_zeros(len(batch.hops), len(batch.hops))
    return adjacency.index_put_(tuple(batch.edge_index), batch.edge_weight, accumulate=True)


def losses(
    network: Network, result: Forward, x: Tensor, adjacency: Tensor, settings: TrainingSettings
) -> dict[str, Tensor]:
    decoder = network.feature_decoder
    decoded = functional.linear(result.output, decoder.weight, decoder.bias)
    embedding = (result.embedding - result.output).square().mean()  # equation 14
    feature = (x - decoded).square().mean()  # equation 15
    structure = structure_loss(result.output, adjacency)
    contrastive = contrastive_loss(result.embedding, adjacency, settings.contrastive_temperature)
    gate = torch.special.entr(result.gates).sum(dim=1).mean().neg()  # equation 18
    return {
        "embedding": embedding,
        "feature": feature,
        "structure": structure,
        "contrastive": contrastive,
        "gate": gate,
        "total": settings.embedding_weight * embedding
        + settings.feature_weight * feature
        + settings.structure_weight * structure
        + settings.contrastive_weight * contrastive
        + settings.gate_weight * gate,
    }


def structure_loss(output: Tensor, adjacency: Tensor) -> Tensor:
    """Equation 16."""
    return functional.binary_cross_entropy_with_logits(output @ output.T, adjacency)


def contrastive_loss(h: Tensor, adjacency: Tensor, temperature: float) -> Tensor:
    """Equation 17, averaged over the nodes."""
    unit = functional.normalize(h, dim=1) * (h.norm(dim=1, keepdim=True) > _ROUND_OFF)
    affinity = (unit @ unit.T / temperature).exp()
    positive = (adjacency > 0).fill_diagonal_(True)
    return -((affinity * positive).sum(dim=1) / affinity.sum(dim=1)).log().mean()


@torch.no_grad()
def update_memory(
    network: Network, result: Forward, epoch: int, settings: TrainingSettings
) -> None:
    cold, cap = settings.cold_start_epochs, settings.max_additions_per_step
    first, last = settings.first_quality_threshold, settings.last_quality_threshold
    threshold = first + (last - first) * min(1, (epoch - cold) / (settings.epochs - cold))  # 13

    for index, output in enumerate(result.expert_outputs):
        routed = result.weights[:, index] > settings.min_candidate_weight
        if not routed.any():
            continue
        h = result.embedding[routed]
        error = (h - output[routed]).square().sum(dim=1)
        quality = 1 - (error - error.min()) / (error.max() - error.min() + 1e-8)  # equation 11
        passed = quality >= threshold  # equation 12
        if passed.sum() < cap:
            passed |= quality >= quality.quantile(settings.fallback_quantile)
        h, quality = h[passed], quality[passed]

        memories, kept = network.router.memories[index], network.router.qualities[index]
        for node in quality.argsort(descending=True, stable=True)[:cap]:
            free = (~network.router.filled[index]).nonzero()
            slot = free[0, 0] if len(free) else kept.argmin()
            if len(free) or quality[node] > kept[slot] + settings.replacement_margin:
                memories[slot], kept[slot] = h[node], quality[node]
