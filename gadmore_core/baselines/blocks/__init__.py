"""What the baselines share: inputs, sparse operators, layers and the training loop."""

from gadmore_core.baselines.blocks._affinity import local_affinity, min_max, row_dots, unit_rows
from gadmore_core.baselines.blocks._attention import GraphAttention
from gadmore_core.baselines.blocks._baseline import Baseline, Schedule, Source
from gadmore_core.baselines.blocks._episodes import cosine_loss, draw_episode
from gadmore_core.baselines.blocks._inputs import PcaHops, SvdColumns
from gadmore_core.baselines.blocks._layers import GraphLayer, xavier
from gadmore_core.baselines.blocks._operators import (
    Operator,
    plus_identity,
    row_normalised,
    with_one_loop,
)

__all__ = [
    "Baseline",
    "GraphAttention",
    "GraphLayer",
    "Operator",
    "PcaHops",
    "Schedule",
    "Source",
    "SvdColumns",
    "cosine_loss",
    "draw_episode",
    "local_affinity",
    "min_max",
    "plus_identity",
    "row_dots",
    "row_normalised",
    "unit_rows",
    "with_one_loop",
    "xavier",
]
