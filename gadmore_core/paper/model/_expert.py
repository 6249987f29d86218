"""One Riemannian expert: an autoencoder of two Möbius linear layers (equation 5)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from gadmore_core.numerics.layers import uniform_parameter
from gadmore_core.numerics.products import linear


class ExpertMatrices(NamedTuple):
    """All of an expert that is the same for every row."""

    encoder: Tensor  # [code width, width]
    encoder_bias: Tensor  # [code width]
    basis: Tensor  # [width, code width + 1]: the decoder, and its bias as the last column
    gram: Tensor  # [code width + 1, code width + 1], of the basis


class Expert(nn.Module):
    """The weights of exp0, Möbius linear, ReLU in the tangent space, Möbius linear, log0."""

    def __init__(self, width: int, code_width: int, curvature: float, rng: torch.Generator) -> None:
        super().__init__()
        # Float64, since the gradient at zero curvature grows with the cube of a row's norm.
        k = nn.Parameter(torch.tensor(curvature, dtype=torch.float64))
        self.manifold = nn.ParameterDict({"k": k})
        xavier_bound = (6 / (width + code_width)) ** 0.5
        self.encoder_weight = uniform_parameter((code_width, width), xavier_bound, rng)
        self.encoder_bias = nn.Parameter(torch.zeros(code_width))
        self.decoder_weight = uniform_parameter((width, code_width), xavier_bound, rng)
        self.decoder_bias = nn.Parameter(torch.zeros(width))

    def forward(self, dropout: Tensor | None) -> ExpertMatrices:
        """`dropout` is `[2, width * code_width]` and multiplies the two weight matrices."""
        encoder: Tensor = self.encoder_weight
        decoder: Tensor = self.decoder_weight
        if dropout is not None:
            encoder = encoder * dropout[0].view_as(encoder)
            decoder = decoder * dropout[1].view_as(decoder)
        basis = torch.cat([decoder, self.decoder_bias[:, None]], dim=1)
        directions = basis.T.contiguous()
        return ExpertMatrices(encoder, self.encoder_bias, basis, linear(directions, directions))
