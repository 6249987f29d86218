"""The rows of one training step, with the edges among them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gadmore_core.paper.alignment import AlignedGraph


@dataclass(frozen=True)
class Batch:
    """Each edge is listed in both directions. Every node has a loop, of weight 0 if need be,
    because it is its own positive in the contrastive loss."""

    hops: Tensor  # [rows, num_hops + 1, num_columns]
    edge_index: Tensor  # [2, num_edges]
    edge_weight: Tensor  # [num_edges], entries of the whole graph's normalised adjacency

    @classmethod
    def whole(cls, graph: AlignedGraph, device: torch.device) -> Self:
        entries = sparse.coo_array(graph.operator)
        loopless = np.flatnonzero(graph.operator.diagonal() == 0)
        edge_index = np.hstack([entries.coords, [loopless, loopless]], dtype=np.int64)
        edge_weight = np.pad(entries.data, (0, len(loopless)))
        arrays = (graph.hops, edge_index, edge_weight)
        return cls(*(torch.as_tensor(array, device=device) for array in arrays))

    def sample(self, num_rows: int, rng: torch.Generator) -> Self:
        """A uniform sample of rows and the subgraph that they induce."""
        num_nodes, device = len(self.hops), self.hops.device
        if num_nodes <= num_rows:
            return self
        new_number = torch.randperm(num_nodes, generator=rng, device=device)
        kept = new_number < num_rows
        edges = (kept[self.edge_index[0]] & kept[self.edge_index[1]]).nonzero()[:, 0]
        hops = self.hops.new_empty(num_rows, *self.hops.shape[1:])
        hops[new_number[kept]] = self.hops[kept]
        return type(self)(hops, new_number[self.edge_index[:, edges]], self.edge_weight[edges])
