"""`gadmore-plus`, given the same few normal nodes as the 10-shot baselines."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.learning import KnownNodes, adapted_parts, views_of
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.methods.interface import PreparedGraph


class GadMorePlusFewShot(GadMorePlus):
    name = "gadmore-plus-10shot"
    takes_shots = True

    def score_with_shots(self, graph: PreparedGraph, normal_nodes: Array) -> Array:
        signals, matrices = self.signals(graph), graph.matrices
        zero_shot = self.router.contributions(signals, matrices["traits"]).sum(axis=1)
        views = views_of(matrices["coordinates"], signals, matrices["adjacency"])
        known = KnownNodes(normal_nodes, np.zeros(len(normal_nodes), dtype=bool))
        weight, learned = adapted_parts(views, zero_shot, known)
        return weight * zero_shot + learned
