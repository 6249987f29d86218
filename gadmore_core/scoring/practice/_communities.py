"""Normal graphs: communities with uneven degrees, whose members have similar features."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph
from gadmore_core.scoring.practice._sampling import draw_within
from gadmore_core.settings import Settings, bounded


@dataclass(frozen=True, kw_only=True)
class CommunitySettings(Settings):
    num_nodes: int = bounded(1000, 2, 50_000_000)
    num_communities: int = bounded(6, 1, 100_000)
    mean_degree: float = bounded(6.0, 0.0, 1000.0)
    homophily: float = bounded(0.9, 0.0, 1.0)  # the share of edges drawn within a community
    num_features: int = bounded(300, 1, 1_000_000)
    words_per_node: int = bounded(0, 0, 10_000)  # 0 gives dense Gaussian features instead of words


def community_graph(settings: CommunitySettings, rng: np.random.Generator) -> Graph:
    """Draw a graph with communities, and with no anomalies."""
    community = rng.integers(settings.num_communities, size=settings.num_nodes)
    features = _bag_of_words if settings.words_per_node else _gaussian_clusters
    return Graph(x=features(community, settings, rng), edge_index=_edges(community, settings, rng))


def _edges(community: Array, settings: CommunitySettings, rng: np.random.Generator) -> Array:
    """Ends are drawn in proportion to a heavy-tailed weight, mostly within one community."""
    num_edges = round(settings.num_nodes * settings.mean_degree / 2)
    weight, everyone = 1 + rng.pareto(2.5, settings.num_nodes), np.zeros_like(community)
    source, stranger = draw_within(everyone, weight, np.zeros((2, num_edges), dtype=int), rng)
    fellow = draw_within(community, weight, community[source], rng)
    target = np.where(rng.random(num_edges) < settings.homophily, fellow, stranger)
    return np.stack([source, target])[:, source != target]


def _gaussian_clusters(
    community: Array, settings: CommunitySettings, rng: np.random.Generator
) -> Array:
    centres = rng.standard_normal((settings.num_communities, settings.num_features), np.float32)
    noise = rng.standard_normal((settings.num_nodes, settings.num_features), np.float32)
    return centres[community] + noise


def _bag_of_words(
    community: Array, settings: CommunitySettings, rng: np.random.Generator
) -> sparse.csr_array:
    """Half of a node's words come from its community's part of the vocabulary."""
    width = settings.num_features
    node = np.repeat(
        np.arange(len(community)), 1 + rng.poisson(settings.words_per_node, len(community))
    )
    topical = (community[node] + rng.random(len(node))) * width / settings.num_communities
    word = np.where(rng.random(len(node)) < 0.5, topical, rng.integers(width, size=len(node)))
    present = np.ones(len(node), dtype=bool)
    return sparse.csr_array((present, (node, word.astype(np.int64))), (len(community), width))
