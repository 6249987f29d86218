"""The experts applied to the rows that are routed to them (equations 5 and 7).

Seen from the tangent space, a Möbius linear layer sends `v` to `a * (W v) + b * bias` with one
`a` and `b` per row. So an expert is two plain products and arithmetic on those scalars. That
arithmetic is hundreds of tiny operations, so it is done once for all the experts' rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from gadmore_core.numerics.products import linear, squared_norms
from gadmore_core.paper.geometry import mobius_bias_coefficients, round_trip_scale
from gadmore_core.paper.model._expert import ExpertMatrices
from gadmore_core.paper.model._router import Routing


@dataclass(frozen=True)
class ExpertShare:
    """One expert's part in a reconstruction."""

    rows: Tensor  # [routed], the rows that it received
    weights: Tensor  # [routed]
    weighted_output: Tensor  # [routed, embedding width]


@dataclass(frozen=True)
class Mixture:
    experts: Sequence[ExpertMatrices]
    curvatures: Sequence[Tensor]

    def shares(self, h: Tensor, squared_norm: Tensor, routing: Routing) -> Iterator[ExpertShare]:
        """Each expert's in turn. `h` has been read by the time this returns."""
        assigned = routing.experts.flatten()
        order = assigned.argsort(stable=True)
        sizes = assigned.bincount(minlength=len(self.experts)).tolist()
        rows, weights = order // routing.experts.shape[1], routing.weights.flatten()[order]
        k = _repeated(self.curvatures, sizes)

        codes = self._encode(h, rows.split(sizes), squared_norm.index_select(0, rows), k)
        mixes = (self._basis_coefficients(codes, k) * weights[:, None]).split(sizes)
        outputs = map(linear, mixes, [expert.basis for expert in self.experts])
        return map(ExpertShare, rows.split(sizes), weights.split(sizes), outputs)

    def _encode(
        self, h: Tensor, rows: Sequence[Tensor], squared_norm: Tensor, k: Tensor
    ) -> list[Tensor]:
        sizes = [len(own) for own in rows]
        biases = [expert.encoder_bias for expert in self.experts]
        inputs = (h.index_select(0, own) for own in rows)
        products = list(map(linear, inputs, [expert.encoder for expert in self.experts]))
        a, b = _layer_coefficients(
            squared_norm,
            torch.cat([squared_norms(product) for product in products]),
            torch.cat(list(map(torch.mv, products, biases))),
            _repeated([bias @ bias for bias in biases], sizes),
            k,
        )
        terms = zip(a.split(sizes), products, b.split(sizes), biases, strict=True)
        return [(a * product).addcmul_(b, bias).relu_() for a, product, b, bias in terms]

    def _basis_coefficients(self, codes: Sequence[Tensor], k: Tensor) -> Tensor:
        # The Gram matrix gives the output's norm from the narrow code, so the wide output is
        # written once, already scaled.
        grams, sizes = [expert.gram for expert in self.experts], [len(own) for own in codes]
        mapped = torch.cat(list(map(linear, codes, [gram[:, :-1] for gram in grams])))
        code = torch.cat(list(codes))
        a, b = _layer_coefficients(
            squared_norms(code),
            (mapped[:, :-1] * code).sum(dim=1),
            mapped[:, -1],
            _repeated([gram[-1, -1] for gram in grams], sizes),
            k,
        )
        return torch.cat([a * code, b], dim=1)


def _repeated(scalars: Sequence[Tensor], sizes: Sequence[int]) -> Tensor:
    """Unlike indexing, this has a gradient that a GPU adds up in the same order every time."""
    return torch.cat([scalar.expand(size) for scalar, size in zip(scalars, sizes, strict=True)])


def _layer_coefficients(
    input_squared: Tensor, product_squared: Tensor, dot: Tensor, bias_squared: Tensor, k: Tensor
) -> tuple[Tensor, Tensor]:
    """A Möbius linear layer's `a` and `b` as columns, from `|v|², |W v|², W v · bias`."""
    # A Möbius matrix product is exp0(W log0(x)), and here x is exp0(v).
    scale = round_trip_scale(input_squared.double(), k)
    a, b = mobius_bias_coefficients(
        scale.square() * product_squared, scale * dot, bias_squared.double(), k
    )
    return (a * scale).to(dot.dtype)[:, None], b.to(dot.dtype)[:, None]
