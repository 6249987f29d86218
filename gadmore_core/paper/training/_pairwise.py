"""The two losses over all pairs of rows, exact and in memory linear in the rows.

Both depend on the rows only through their symmetric matrix of dot products. It is visited in
square tiles on and above the diagonal, and each loss works out its own gradient tile by tile,
so autograd never keeps a tile.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement

import torch
from torch import Tensor
from torch.nn import functional

from gadmore_core.numerics.gradients import with_gradients
from gadmore_core.numerics.products import linear
from gadmore_core.paper.training._batch import Batch

_CPU_TILE_ROWS = 512
_GPU_TILE_ROWS = 4096

# A shorter embedding is round-off: it has no direction, and so cosine 0 with everything.
MIN_DIRECTED_NORM = 1e-6


@dataclass(frozen=True)
class Tile:
    """One block of the matrix of all pairs, with the edges that fall in it."""

    rows: slice
    columns: slice
    edges: tuple[Tensor, Tensor]  # row and column within the tile
    edge_weight: Tensor

    @property
    def is_mirrored(self) -> bool:
        """Whether it also stands for its transpose below the diagonal."""
        return self.rows != self.columns

    def dots(self, points: Tensor) -> Tensor:
        return linear(points[self.rows], points[self.columns])

    def add_row_sums(self, entries: Tensor, totals: Tensor) -> None:
        totals[self.rows] += entries.sum(dim=1)
        if self.is_mirrored:
            totals[self.columns] += entries.sum(dim=0)


def split_into_tiles(batch: Batch, tile_rows: int | None = None) -> list[Tile]:
    """Cut the pairs of a batch's rows into blocks of `tile_rows` a side, to bound the memory."""
    size = tile_rows or (_CPU_TILE_ROWS if batch.hops.is_cpu else _GPU_TILE_ROWS)
    blocks = [slice(start, start + size) for start in range(0, len(batch.hops), size)]
    block_index = batch.edge_index // size
    tile_index = block_index[0] * len(blocks) + block_index[1]
    counts = tile_index.bincount(minlength=len(blocks) ** 2).tolist()
    members = tile_index.argsort(stable=True).split(counts)

    tiles = []
    for i, j in combinations_with_replacement(range(len(blocks)), 2):
        edges = members[i * len(blocks) + j]
        row, column = batch.edge_index[:, edges] % size
        tiles.append(Tile(blocks[i], blocks[j], (row, column), batch.edge_weight[edges]))
    return tiles


def structure_loss(output: Tensor, tiles: list[Tile]) -> Tensor:
    """Equation 16: mean cross-entropy of `sigmoid(output @ output.T)` against the edge weights."""
    points, num_pairs = output.detach(), len(output) ** 2
    tile_losses = []

    def slopes(tile: Tile) -> Tensor:
        # The cross-entropy of a logit s against a target t is softplus(s) - t s.
        logits = tile.dots(points)
        loss = functional.softplus(logits).mean() * (logits.numel() / num_pairs)
        loss -= logits[tile.edges] @ (tile.edge_weight / num_pairs)
        tile_losses.append(2 * loss if tile.is_mirrored else loss)
        slope = logits.sigmoid_()
        slope[tile.edges] -= tile.edge_weight
        return slope

    gradient = _symmetric_product(points, tiles, slopes).mul_(2 / num_pairs)
    return with_gradients(torch.stack(tile_losses).sum(), (output, gradient))


def contrastive_loss(embedding: Tensor, tiles: list[Tile], temperature: float) -> Tensor:
    """The mean of equation 17, with cosine similarity and the batch's edges as positives."""
    norm = torch.linalg.vector_norm(embedding.detach(), dim=1, keepdim=True)
    scale = torch.where(norm > MIN_DIRECTED_NORM, temperature**-0.5 / norm, 0)
    points = embedding.detach() * scale  # their dot products are cosine / temperature

    over_all, over_positives = points.new_zeros(2, len(points))
    for tile in tiles:
        affinity = tile.dots(points).exp_()
        tile.add_row_sums(affinity, over_all)
        # Summed as a dense tile, since a GPU adds scattered values in no fixed order.
        on_edges = affinity[tile.edges]
        tile.add_row_sums(affinity.zero_().index_put_(tile.edges, on_edges), over_positives)
    push, pull = 1 / over_all, 1 / over_positives

    def slopes(tile: Tile) -> Tensor:
        affinity = tile.dots(points).exp_()
        row, column = tile.edges
        pulled = affinity[tile.edges] * (pull[tile.rows][row] + pull[tile.columns][column])
        slope = affinity.mul_(push[tile.rows, None] + push[tile.columns])
        slope[tile.edges] -= pulled
        return slope

    gradient = _symmetric_product(points, tiles, slopes)
    # Normalising a row removes the part of its gradient that lies along it.
    along = torch.einsum("ij,ij->i", gradient, points)[:, None] * temperature
    gradient.addcmul_(along, points, value=-1).mul_(scale / len(points))
    return with_gradients((over_all.log() - over_positives.log()).mean(), (embedding, gradient))


def _symmetric_product(
    points: Tensor, tiles: list[Tile], entries: Callable[[Tile], Tensor]
) -> Tensor:
    """`M @ points` for the symmetric matrix `M` whose tiles `entries` gives."""
    transposed = {
        tile.rows.start: points[tile.rows].T.contiguous() for tile in tiles if not tile.is_mirrored
    }
    product = torch.zeros_like(points)
    for tile in tiles:
        block = entries(tile)
        product[tile.rows] += linear(block, transposed[tile.columns.start])
        if tile.is_mirrored:
            product[tile.columns] += linear(block.T, transposed[tile.rows.start])
    return product
