"""What the baselines share: inputs, sparse operators, layers and the training loop."""

from gadmore_core.baselines.blocks._affinity import local_affinity, min_max, row_dots, unit_rows
from gadmore_core.baselines.blocks._attention import GraphAttention
from gadmore_core.baselines.blocks._baseline import Baseline, Schedule, Source, in_stages
from gadmore_core.baselines.blocks._cosines import cosine_total, projected_cosines
from gadmore_core.baselines.blocks._episodes import cosine_loss, draw_episode
from gadmore_core.baselines.blocks._inputs import PcaHops, SvdColumns
from gadmore_core.baselines.blocks._layers import GraphLayer, stacked, xavier
from gadmore_core.baselines.blocks._operators import (
    Operator,
    plus_identity,
    row_normalised,
    with_one_loop,
)
from gadmore_core.baselines.blocks._rows import by_blocks, prelu, widened

__all__ = [
    "Baseline",
    "GraphAttention",
    "GraphLayer",
    "Operator",
    "PcaHops",
    "Schedule",
    "Source",
    "SvdColumns",
    "by_blocks",
    "cosine_loss",
    "cosine_total",
    "draw_episode",
    "in_stages",
    "local_affinity",
    "min_max",
    "plus_identity",
    "prelu",
    "projected_cosines",
    "row_dots",
    "row_normalised",
    "stacked",
    "unit_rows",
    "widened",
    "with_one_loop",
    "xavier",
]
