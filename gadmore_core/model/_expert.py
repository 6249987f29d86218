"""One Riemannian expert: an autoencoder of two Möbius linear layers (equation 5)."""

import torch
from torch import Tensor, nn

from data_contracts.torchscript import without_torchscript_warnings
from gadmore_core.geometry import mobius_bias_coefficients, round_trip_scale
from gadmore_core.layers import uniform_parameter
from gadmore_core.products import linear, squared_norms

with without_torchscript_warnings():
    import geoopt


class Expert(nn.Module):
    """exp0, Möbius linear, ReLU in the tangent space, Möbius linear, log0.

    Seen from the tangent space, a Möbius linear layer sends `v` to `a * (W v) + b * bias` with
    one `a` and `b` per row. So the expert is two plain products and arithmetic on those scalars.
    """

    def __init__(self, width: int, code_width: int, curvature: float, rng: torch.Generator) -> None:
        super().__init__()
        # Float64, since the gradient at zero curvature grows with the cube of a row's norm.
        k = torch.tensor(curvature, dtype=torch.float64)
        self.manifold = geoopt.Stereographic(k, learnable=True)
        xavier_bound = (6 / (width + code_width)) ** 0.5
        self.encoder_weight = uniform_parameter((code_width, width), xavier_bound, rng)
        self.encoder_bias = nn.Parameter(torch.zeros(code_width))
        self.decoder_weight = uniform_parameter((width, code_width), xavier_bound, rng)
        self.decoder_bias = nn.Parameter(torch.zeros(width))

    def forward(
        self, h: Tensor, squared_norm: Tensor, gate: Tensor, dropout: Tensor | None
    ) -> Tensor:
        """`gate[:, None]` times the reconstruction of `h`, whose rows have `squared_norm`.

        `dropout` is `[2, width * code_width]` and multiplies the two weight matrices.
        """
        encoder: Tensor = self.encoder_weight
        decoder: Tensor = self.decoder_weight
        if dropout is not None:
            encoder = encoder * dropout[0].view_as(encoder)
            decoder = decoder * dropout[1].view_as(decoder)

        product, bias = linear(h, encoder), self.encoder_bias
        a, b = self._coefficients(squared_norm, squared_norms(product), product @ bias, bias @ bias)
        code = (a * product + b * bias).relu()

        # The decoder's Gram matrix gives the output's norm from the narrow code, so the wide
        # output is written once, already scaled.
        basis = torch.cat([decoder, self.decoder_bias[:, None]], dim=1)
        directions = basis.T.contiguous()
        gram = linear(directions, directions)
        mapped = linear(code, gram[:, :-1])
        a, b = self._coefficients(
            squared_norms(code), (mapped[:, :-1] * code).sum(dim=1), mapped[:, -1], gram[-1, -1]
        )
        return linear(torch.cat([a * code, b], dim=1) * gate[:, None], basis)

    def _coefficients(
        self, input_squared: Tensor, product_squared: Tensor, dot: Tensor, bias_squared: Tensor
    ) -> tuple[Tensor, Tensor]:
        """A Möbius linear layer's `a` and `b` as columns, from `|v|², |W v|², W v · bias`."""
        k = self.manifold.k
        # A Möbius matrix product is exp0(W log0(x)), and here x is exp0(v).
        scale = round_trip_scale(input_squared.double(), k)
        a, b = mobius_bias_coefficients(
            scale.square() * product_squared, scale * dot, bias_squared.double(), k
        )
        return (a * scale).to(dot.dtype)[:, None], b.to(dot.dtype)[:, None]
