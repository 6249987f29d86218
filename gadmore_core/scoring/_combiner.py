"""A mixture of anomaly patterns over the evidence, weighted for each graph and for each node.

A pattern is one way of being anomalous: a weighted sum of surprises. A few statistics of the whole
graph, called its traits, set how likely each pattern is and how far it trusts each input. A
log-sum-exp over the patterns then lets each node be judged by those that fit it best.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from data_contracts.graph import Array
from gadmore_core.evidence import INPUTS, TRAITS
from gadmore_core.numerics.layers import Linear
from gadmore_core.numerics.parallel import one_blas_thread, over_blocks
from gadmore_core.settings import Settings, bounded

_KNEE = 2.0  # an input's weight may differ below its median, up to here, and beyond
NUM_PIECES = 3
_MAX_TRAIT = 3.0  # standard deviations; a stranger graph is treated like the nearest familiar one
_BLOCK_WIDTH = 256


@dataclass(frozen=True, kw_only=True)
class CombinerSettings(Settings):
    members: int = bounded(4, 1, 128)  # trained apart and averaged
    patterns: int = bounded(24, 1, 256)
    width: int = bounded(32, 1, 1024)
    steps: int = bounded(4000, 10, 1_000_000)
    learning_rate: float = bounded(0.04, 1e-6, 1.0)
    # Real graphs are less tidy than generated ones. Noise, in standard deviations, keeps the
    # combiner from relying on fine distinctions that would not carry over.
    signal_noise: float = bounded(0.6, 0.0, 10.0)
    trait_noise: float = bounded(0.3, 0.0, 10.0)
    # Real attacks are fainter too, so this share of those in events is blended with a normal node.
    faint: float = bounded(0.3, 0.0, 1.0)
    # The share of the innocent nodes in practice tasks that score above the flag line.
    false_alarms: float = bounded(0.003, 1e-6, 0.5)


class Member(nn.Module):
    """One mixture of patterns. The combiner averages several, which were trained apart."""

    trait_mean: Tensor
    trait_spread: Tensor

    def __init__(self, settings: CombinerSettings, rng: torch.Generator, num_inputs: int) -> None:
        super().__init__()
        shape = (settings.patterns, NUM_PIECES, num_inputs)
        self.raw_weights = nn.Parameter(0.7 * torch.randn(shape, generator=rng) - 3)
        self.hidden = Linear(len(TRAITS), settings.width, rng)
        self.prior = Linear(settings.width, settings.patterns, rng)
        self.trust = Linear(settings.width, settings.patterns * num_inputs, rng)
        self.trust.weight.data *= 0.1
        self.register_buffer("trait_mean", torch.zeros(len(TRAITS)))
        self.register_buffer("trait_spread", torch.ones(len(TRAITS)))

    def standardised(self, traits: Tensor) -> Tensor:
        return ((traits - self.trait_mean) / self.trait_spread).clamp(-_MAX_TRAIT, _MAX_TRAIT)

    def forward(self, traits: Tensor) -> tuple[Tensor, Tensor]:
        """From standardised traits, pattern logits `[graphs, patterns]` and weights of `pieces`."""
        hidden = self.hidden(traits).tanh()
        trust = 2 * self.trust(hidden).sigmoid().view(len(traits), len(self.raw_weights), 1, -1)
        # Never negative, so that more of a signal cannot lower a score.
        return self.prior(hidden) - 3, (functional.softplus(self.raw_weights) * trust).flatten(2)


def pieces(surprises: Tensor, dim: int = -1) -> Tensor:
    """Three times as many along `dim`, and all zero for a typical node."""
    parts = [surprises.clamp(max=0), surprises.clamp(0, _KNEE), (surprises - _KNEE).relu()]
    return torch.cat(parts, dim=dim)


def has_events(traits: Array) -> int:
    """1 for a graph with events, and otherwise 0."""
    return int(traits[TRAITS.index("events")] > 0)


class Route(NamedTuple):
    """A combiner's weights for one graph. The members' patterns follow each other."""

    shares: Array  # [members]
    mixtures: Array  # [members, patterns], each member's priors for its own patterns
    patterns: Array  # [patterns, pieces]


class Combiner(nn.Module):
    """Turns the surprises of all evidence into a score, given the graph's traits.

    `inputs` are the names of what it weighs. One combiner scores nodes, and another events.
    """

    # Both have a row for graphs without events, and one for graphs with them.
    shares: Tensor  # [2, members], how much each member counts
    flag_margins: (
        Tensor  # [2], how far above the median an innocent node rarely scores; 0 if unknown
    )

    def __init__(
        self, settings: CombinerSettings, rng: torch.Generator, inputs: Sequence[str] = (*INPUTS,)
    ) -> None:
        super().__init__()
        self.settings, self.inputs = settings, inputs
        members = (Member(settings, rng, len(inputs)) for _ in range(settings.members))
        self.members: Any = nn.ModuleList(members)
        self.register_buffer("shares", torch.full((2, settings.members), 1 / settings.members))
        self.register_buffer("flag_margins", torch.zeros(2))

    def flag_margin(self, traits: Array) -> float | None:
        return float(self.flag_margins[has_events(traits)]) or None

    @torch.inference_mode()
    def route(self, inputs: Iterable[str], traits: Array) -> Route:
        """The weights of these `inputs` in a graph with these `traits`."""
        graph, shares = torch.tensor(traits)[None], self.shares[has_events(traits)].double()
        counting = [member for member, share in zip(self.members, shares, strict=True) if share]
        routes = [member(member.standardised(graph)) for member in counting]
        logits, weights = (torch.cat(part).double() for part in zip(*routes, strict=True))
        present = [self.inputs.index(name) for name in inputs]  # Most graphs lack most inputs.
        patterns = weights.view(-1, NUM_PIECES, len(self.inputs))[..., present]
        mixtures = torch.block_diag(*logits.softmax(dim=1))
        return Route(shares[shares > 0].numpy(), mixtures.numpy(), patterns.flatten(1).numpy())

    def contributions(self, inputs: Mapping[str, Array], traits: Array) -> dict[str, Array]:
        """What each input adds. A node's add up to its log odds against a typical node's.

        An input that is left out, or NaN for a node, is typical and adds nothing.
        """
        route = self.route(inputs, traits)
        columns = list(inputs.values())
        contributions = np.empty((len(columns), len(columns[0])), np.float32)

        def fill(rows: slice) -> None:
            surprises = torch.from_numpy(np.stack([column[rows] for column in columns]))
            values = pieces(surprises.nan_to_num_(), dim=0).numpy().astype(np.float64)
            parts = _slopes(values, *route) * values
            contributions[:, rows] = parts.reshape(NUM_PIECES, len(columns), -1).sum(axis=0)

        with one_blas_thread():
            over_blocks(fill, contributions.shape[1], _BLOCK_WIDTH)
        return dict(zip(inputs, contributions, strict=True))


def _slopes(values: Array, shares: Array, mixtures: Array, patterns: Array) -> Array:
    """Weights for each node's pieces `[pieces, nodes]` whose dot product with them is its score.

    A member's score is `s = log sum(p * exp(t))` over its patterns' priors `p` and sums `t`. Since
    `exp(t) - 1 = t * exprel(t)`, it equals `sum(p * exprel(t) * t) / exprel(s)`.
    """
    sums = patterns @ values
    sums += 1e-300  # It changes only zeros, by which the next lines would divide.
    # Without AVX-512, `expm1` and SciPy's `exprel` are several times slower than `exp`.
    grown = np.exp(sums)
    scores = np.log(mixtures @ grown) + 1e-300
    grown -= 1
    grown /= sums
    grown *= mixtures.T @ (scores / np.expm1(scores) * shares[:, None])
    return patterns.T @ grown
