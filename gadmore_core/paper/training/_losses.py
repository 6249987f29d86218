"""The five losses of equations 14 to 18, and their weighted sum."""

import torch
from torch import Tensor
from torch.nn import functional

from gadmore_core.paper.model import Network, Reconstruction
from gadmore_core.paper.training._batch import Batch
from gadmore_core.paper.training._pairwise import contrastive_loss, split_into_tiles, structure_loss
from gadmore_core.paper.training._settings import TrainingSettings


def compute_losses(
    network: Network, result: Reconstruction, batch: Batch, settings: TrainingSettings
) -> dict[str, Tensor]:
    """Each loss by name, and equation 19 as `total`.

    The squared errors are means over all entries, not sums over the columns as printed in the
    paper: its loss weights were chosen for that scale.
    """
    embedding = functional.mse_loss(result.output, result.embedding)
    if result.routing is None:
        return {"embedding": embedding, "total": embedding}
    tiles = split_into_tiles(batch)
    gates = result.routing.gates
    losses = {
        "embedding": embedding,
        "feature": functional.mse_loss(network.feature_decoder(result.output), batch.hops[:, 0]),
        "structure": structure_loss(result.output, tiles),
        "contrastive": contrastive_loss(result.embedding, tiles, settings.contrastive_temperature),
        "gate": torch.xlogy(gates, gates).sum(dim=1).mean(),
    }
    weighted = [getattr(settings, f"{name}_weight") * loss for name, loss in losses.items()]
    return losses | {"total": torch.stack(weighted).sum()}
