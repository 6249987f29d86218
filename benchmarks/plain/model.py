"""Equations 5 to 8 and 20: every expert on every node, and distances by broadcasting."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.plain.manifold import Manifold
from gadmore_core.paper.model import Network, Noise

# Nodes per broadcast of nodes x memories x width. It only keeps that array to 256 MiB.
BLOCK_ROWS = 1024


class Forward(NamedTuple):
    embedding: Tensor  # [nodes, width]
    output: Tensor  # [nodes, width]
    gates: Tensor  # [nodes, experts]
    weights: Tensor  # [nodes, experts], zero outside the active set
    expert_outputs: list[Tensor]  # each [nodes, width]


def forward(
    network: Network, hops: Tensor, noise: Noise | None = None, block_rows: int = BLOCK_ROWS
) -> Forward:
    h = embed(network, hops)
    logits = routing_logits(network, h, block_rows)
    if noise is not None:
        logits = logits + noise.gumbel
    gates = (logits / network.settings.gate_temperature).softmax(dim=1)  # equation 6
    active = logits.argsort(dim=1, descending=True, stable=True)[:, : network.settings.top_k]
    weights = gates * torch.zeros_like(gates).scatter(1, active, 1)
    weights = weights / weights.sum(dim=1, keepdim=True)

    outputs = [
        reconstruct(expert, h, None if noise is None else noise.dropout[index])
        for index, expert in enumerate(network.experts)
    ]
    output = torch.zeros_like(h)
    for index, expert_output in enumerate(outputs):
        output = output + weights[:, index, None] * expert_output  # equation 7
    return Forward(h, output, gates, weights, outputs)


def embed(network: Network, hops: Tensor) -> Tensor:
    backbone = network.backbone

    def mlp(x: Tensor) -> Tensor:
        x = functional.elu(functional.linear(x, backbone.first.weight, backbone.first.bias))
        x = functional.elu(functional.linear(x, backbone.second.weight, backbone.second.bias))
        return functional.linear(x, backbone.last.weight)

    own, *propagated = (mlp(hop) for hop in hops.unbind(dim=1))
    return torch.cat([hop - own for hop in propagated], dim=1)


def reconstruct(expert: Any, h: Tensor, dropout: Tensor | None = None) -> Tensor:
    """Equation 5."""
    manifold = Manifold(expert.manifold.k.to(h.dtype))
    encoder, decoder = expert.encoder_weight, expert.decoder_weight
    if dropout is not None:
        encoder = encoder * dropout[0].view_as(encoder)
        decoder = decoder * dropout[1].view_as(decoder)
    x = manifold.linear(manifold.exp0(h), encoder, expert.encoder_bias)
    x = manifold.exp0(manifold.log0(x).relu())
    return manifold.log0(manifold.linear(x, decoder, expert.decoder_bias))


@torch.no_grad()
def routing_logits(network: Network, h: Tensor, block_rows: int = BLOCK_ROWS) -> Tensor:
    """Equation 8."""
    logits = h.new_zeros(len(h), len(network.experts))
    for index, k in enumerate(network.curvatures):
        bank = network.router.memories[index][network.router.filled[index]]
        if len(bank):
            manifold = Manifold(k.to(h.dtype))
            memories = manifold.exp0(bank)[None]
            blocks = manifold.exp0(h)[:, None].split(block_rows)
            distances = torch.cat([manifold.distance(block, memories) for block in blocks])
            logits[:, index] = -distances.min(dim=1).values
    return logits


@torch.no_grad()
def score(network: Network, hops: Tensor, block_rows: int = BLOCK_ROWS) -> Tensor:
    """Equation 20."""
    result = forward(network, hops, block_rows=block_rows)
    return (result.embedding - result.output).norm(dim=1)
