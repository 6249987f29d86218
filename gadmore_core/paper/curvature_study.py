"""The paper's figure 1: does a graph's best curvature for finding anomalies differ by graph?

A graph autoencoder embeds one graph at a fixed curvature, and classical detectors score the result.
"""

from dataclasses import dataclass

import numpy as np
import torch
from sklearn.cluster import KMeans
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import NearestNeighbors
from torch import Tensor, nn
from torch.nn import functional

from data_contracts.graph import Array, Graph
from gadmore_core.baselines import blocks
from gadmore_core.numerics.adjacency import symmetrically_normalised, undirected_adjacency
from gadmore_core.numerics.torchscript import without_torchscript_warnings
from gadmore_core.paper.options import PaperOptions
from gadmore_core.settings import Settings, bounded

with without_torchscript_warnings():
    import geoopt

CURVATURES = tuple(step / 4 for step in range(-4, 5))
_INPUTS, _HIDDEN, _WIDTH = 32, 64, 16
_MAX_NORM = 1.2  # of a tangent vector; at curvature 1, one of pi / 2 would reach infinity
_LINK_RADIUS = 2.0  # the squared distance at which a link is as likely as not


@dataclass(frozen=True, kw_only=True)
class CurvatureSettings(Settings):
    epochs: int = bounded(100, 0, 100_000)
    learning_rate: float = bounded(0.01, 0.0, 1.0)
    sampled_edges: int = bounded(4096, 1, 10_000_000)  # at each step, with as many random pairs
    clusters: int = bounded(8, 1, 1000)
    neighbours: int = bounded(5, 1, 1000)


class CurvedAutoencoder:
    def __init__(self, graph: Graph, settings: CurvatureSettings) -> None:
        adjacency = undirected_adjacency(graph)
        self.settings = settings
        self.x = torch.tensor(
            blocks.SvdColumns(_INPUTS)(graph.x, adjacency, PaperOptions())
        ).float()
        operator = symmetrically_normalised(blocks.with_one_loop(adjacency))
        self.operator = blocks.Operator(operator, self.x.device)

    def embedding(self, curvature: float, seed: int) -> Array:
        """Points in the stereographic model, whose geodesic distances predict the links."""
        rng, manifold = torch.Generator().manual_seed(seed), geoopt.Stereographic(float(curvature))
        first, second = (
            blocks.GraphLayer(_INPUTS, _HIDDEN, rng),
            blocks.GraphLayer(_HIDDEN, _WIDTH, rng),
        )

        def points() -> Tensor:
            tangent = second.affine(first(self.x, self.operator), self.operator)
            squared = blocks.row_dots(tangent, tangent)[:, None]
            return manifold.expmap0(tangent * (1 + squared / _MAX_NORM**2).rsqrt())

        parameters = nn.ModuleList([first, second]).parameters()
        optimiser = torch.optim.Adam(parameters, self.settings.learning_rate)
        edges, count = self.operator.ends, self.settings.sampled_edges
        is_link = (torch.arange(2 * count) < count).float()
        for _ in range(self.settings.epochs):
            links = edges[:, torch.randint(edges.shape[1], (count,), generator=rng)]
            pairs = torch.cat([links, torch.randint(len(self.x), (2, count), generator=rng)], dim=1)
            ends = points().index_select(0, pairs.flatten()).chunk(2)
            logits = _LINK_RADIUS - manifold.dist2(*ends)
            functional.binary_cross_entropy_with_logits(logits, is_link).backward()
            optimiser.step()
            optimiser.zero_grad()
        return points().detach().double().numpy()


def detector_scores(points: Array, settings: CurvatureSettings, seed: int) -> dict[str, Array]:
    """Each detector sees the points' coordinates. Higher is more anomalous."""
    distances = NearestNeighbors(n_neighbors=settings.neighbours).fit(points).kneighbors()[0]
    return {
        "k-means": np.min(
            KMeans(settings.clusters, random_state=seed).fit_transform(points), axis=1
        ),
        "k-nn": distances[:, -1],
        "isolation-forest": -IsolationForest(random_state=seed).fit(points).score_samples(points),
    }
