"""Which embeddings enter the memory banks (equations 9 to 13)."""

import torch
from torch import Tensor

from gadmore_core.numerics.products import squared_norms
from gadmore_core.paper.model import MemoryRouter, Reconstruction
from gadmore_core.paper.training._settings import TrainingSettings

_EPSILON = 1e-8


@torch.no_grad()
def update_memory(
    router: MemoryRouter, result: Reconstruction, epoch: int, settings: TrainingSettings
) -> None:
    """Offer each bank the embeddings that its expert reconstructed best. Epochs count from 1."""
    if epoch <= settings.cold_start_epochs:
        return
    threshold = quality_threshold(epoch, settings)
    for expert, share in enumerate(result.shares):
        residual = result.embedding.index_select(0, share.rows)
        residual.addcdiv_(share.weighted_output, share.weights[:, None], value=-1)
        # The choice is many small steps, each of which would wait for a GPU.
        errors, weights = torch.stack([squared_norms(residual), share.weights]).cpu()
        candidates = (weights > settings.min_candidate_weight).nonzero()[:, 0]
        if len(candidates) == 0:
            continue
        quality = qualities(errors[candidates])
        best = admitted(quality, threshold, settings)
        embeddings = result.embedding[share.rows[candidates[best]]]
        router.remember(expert, embeddings, quality[best], settings.replacement_margin)


def qualities(errors: Tensor) -> Tensor:
    """Equation 11: 1 for the smallest error of the batch and 0 for the largest."""
    lowest, highest = errors.aminmax()
    return 1 - (errors - lowest) / (highest - lowest + _EPSILON)


def quality_threshold(epoch: int, settings: TrainingSettings) -> float:
    """Equation 13, for an epoch after the cold start."""
    cold = settings.cold_start_epochs
    progress = min(1, (epoch - cold) / max(1, settings.epochs - cold))
    first, last = settings.first_quality_threshold, settings.last_quality_threshold
    return first + (last - first) * progress


def admitted(quality: Tensor, threshold: float, settings: TrainingSettings) -> Tensor:
    """Positions of the candidates that pass the gate of equation 12, best first and capped.

    The best candidate always has quality 1 and passes, so a batch counts as poor, and the gate
    falls back to a percentile, when fewer than the cap pass.
    """
    cap = settings.max_additions_per_step
    if (quality >= threshold).sum() < cap:
        threshold = min(threshold, quality.quantile(settings.fallback_quantile).item())
    best = quality.argsort(descending=True, stable=True)[:cap]
    return best[quality[best] >= threshold]
