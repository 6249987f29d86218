"""A mixture of anomaly patterns over the signals, weighted for each graph and for each node.

A pattern is one way of being anomalous: a weighted sum of calibrated signals. A few statistics of
the whole graph, called its traits, set how likely each pattern is and how far it trusts each
signal. A log-sum-exp over the patterns then lets each node be judged by those that fit it best.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from data_contracts.graph import Array
from gadmore_core.evidence import NUM_TRAITS, SIGNALS
from gadmore_core.numerics.layers import Linear
from gadmore_core.numerics.parallel import one_blas_thread, over_blocks
from gadmore_core.settings import Settings, bounded

_KNEE = 2.0  # a signal's weight may differ below its median, up to here, and beyond
_NUM_PIECES = 3
_MAX_TRAIT = 3.0  # standard deviations; a stranger graph is treated like the nearest familiar one
_BLOCK_WIDTH = 64


@dataclass(frozen=True, kw_only=True)
class CombinerSettings(Settings):
    members: int = bounded(4, 1, 64)  # trained apart and averaged
    patterns: int = bounded(8, 1, 256)
    width: int = bounded(16, 1, 1024)
    steps: int = bounded(1500, 10, 1_000_000)
    learning_rate: float = bounded(0.04, 1e-6, 1.0)
    # Real graphs are less tidy than generated ones. Noise, in standard deviations, keeps the
    # combiner from relying on fine distinctions that would not carry over.
    signal_noise: float = bounded(0.6, 0.0, 10.0)
    trait_noise: float = bounded(0.3, 0.0, 10.0)


class Member(nn.Module):
    """One mixture of patterns. The combiner averages several, which were trained apart."""

    def __init__(self, settings: CombinerSettings, rng: torch.Generator) -> None:
        super().__init__()
        shape = (settings.patterns, _NUM_PIECES, len(SIGNALS))
        self.raw_weights = nn.Parameter(0.7 * torch.randn(shape, generator=rng) - 3)
        self.hidden = Linear(NUM_TRAITS, settings.width, rng)
        self.prior = Linear(settings.width, settings.patterns, rng)
        self.trust = Linear(settings.width, settings.patterns * len(SIGNALS), rng)
        self.trust.weight.data *= 0.1

    def forward(self, traits: Tensor) -> tuple[Tensor, Tensor]:
        """Each graph's pattern logits `[graphs, patterns]`, and weights for `pieces`."""
        hidden = self.hidden(traits).tanh()
        trust = 2 * self.trust(hidden).sigmoid().view(len(traits), -1, 1, len(SIGNALS))
        # Never negative, so that more of a signal cannot lower a score.
        return self.prior(hidden) - 3, (functional.softplus(self.raw_weights) * trust).flatten(2)


def pieces(signals: Tensor) -> Tensor:
    """`[..., signals]` to `[..., 3 * signals]`, all zero for a typical node."""
    parts = [signals.clamp(max=0), signals.clamp(0, _KNEE), (signals - _KNEE).relu()]
    return torch.cat(parts, dim=-1)


class Combiner(nn.Module):
    """Turns the surprises of links and attributes into a score, given the graph's traits."""

    trait_mean: Tensor
    trait_spread: Tensor

    def __init__(self, settings: CombinerSettings, rng: torch.Generator) -> None:
        super().__init__()
        self.settings = settings
        self.members = nn.ModuleList(Member(settings, rng) for _ in range(settings.members))
        self.register_buffer("trait_mean", torch.zeros(NUM_TRAITS))
        self.register_buffer("trait_spread", torch.ones(NUM_TRAITS))

    def standardised(self, traits: Tensor) -> Tensor:
        return ((traits - self.trait_mean) / self.trait_spread).clamp(-_MAX_TRAIT, _MAX_TRAIT)

    @torch.inference_mode()
    def contributions(self, signals: Array, traits: Array) -> Array:
        """`[nodes, signals]`. A row adds up to the node's log odds against a typical node's."""
        graph = self.standardised(torch.tensor(traits))[None]
        routes = [member(graph) for member in self.members]
        logits, weights = (torch.cat(part).double() for part in zip(*routes, strict=True))
        priors, patterns = logits.softmax(dim=1).numpy(), weights.flatten(end_dim=1).numpy()
        contributions = np.empty(signals.shape[::-1])

        def fill(rows: slice) -> None:
            values = pieces(torch.tensor(signals[rows])).numpy().T.astype(np.float64, order="C")
            parts = _slopes(values, priors, patterns) * values
            contributions[:, rows] = parts.reshape(_NUM_PIECES, len(SIGNALS), -1).sum(axis=0)

        with one_blas_thread():
            over_blocks(fill, len(signals), _BLOCK_WIDTH)
        return contributions.T


def _slopes(values: Array, priors: Array, patterns: Array) -> Array:
    """Weights for each node's pieces `[pieces, nodes]` whose dot product with them is its score.

    A member's score is `s = log sum(p * exp(t))` over its patterns' priors `p` and sums `t`. Since
    `exp(t) - 1 = t * exprel(t)`, it equals `sum(p * exprel(t) * t) / exprel(s)`.
    """
    sums = (patterns @ values).reshape(*priors.shape, -1)
    scores = np.log(priors[:, None] @ np.exp(sums))
    shares = _exprel(sums)
    shares /= _exprel(scores)
    return (patterns.T * priors.ravel() / len(priors)) @ shares.reshape(len(patterns), -1)


def _exprel(values: Array) -> Array:
    """Several times faster than SciPy's, which is not vectorised."""
    values = np.where(values == 0, 1e-300, values)
    return np.expm1(values) / values
