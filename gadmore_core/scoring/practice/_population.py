"""The hidden facts about a generated graph's nodes, from which edges and features both follow."""

from dataclasses import dataclass

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice._sampling import log_uniform

LATENT_WIDTH = 16


@dataclass(frozen=True)
class Population:
    community: Array  # [num_nodes]
    circle: Array  # [num_nodes], a small group within a community
    activity: Array  # [num_nodes], proportional to the expected degree
    latent: Array  # [num_nodes, 16], what the features express


def random_population(num_nodes: int, rng: np.random.Generator) -> Population:
    """Draw communities, circles and levels of activity for `num_nodes` nodes."""
    num_circles = max(2, round(num_nodes / log_uniform(rng, 3, 80)))
    popularity = rng.lognormal(0, rng.uniform(0.2, 1), num_circles)
    circle = rng.choice(num_circles, num_nodes, p=popularity / popularity.sum())
    num_communities = round(log_uniform(rng, 3, 30))
    community = rng.integers(num_communities, size=num_circles)[circle]

    shares = np.sqrt(rng.dirichlet((1.5, 1, 1)))
    if rng.random() < 0.2:  # features that have little to do with the edges
        shares = np.array([*rng.uniform(0, 0.3, 2), 1])
    latent = sum(
        share * rng.standard_normal((group.max() + 1, LATENT_WIDTH))[group]
        for share, group in zip(shares, (community, circle, np.arange(num_nodes)), strict=True)
    )
    activity = rng.lognormal(0, rng.uniform(0.2, 1.2), num_nodes)
    activity *= rng.lognormal(0, rng.uniform(0, 0.8), num_circles)[circle]
    return Population(community, circle, activity, np.asarray(latent))
