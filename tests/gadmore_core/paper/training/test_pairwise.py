import math

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.plain import training as plain
from gadmore_core.paper.training import Batch
from gadmore_core.paper.training._pairwise import contrastive_loss, split_into_tiles, structure_loss
from tests.support import small_batch


@pytest.mark.parametrize("tile_rows", [1, 7, 30, 60, 100])
@pytest.mark.parametrize("seed", range(3))
def test_tiles_of_any_size_give_the_dense_losses_and_gradients(seed, tile_rows):
    batch = small_batch(seed)
    points = torch.randn(60, 9, generator=torch.Generator().manual_seed(seed)).double()
    points[:2] = 0
    points.requires_grad_()
    tiles, adjacency = split_into_tiles(batch, tile_rows), plain.dense_adjacency(batch)
    for found, expected in (
        (structure_loss(points, tiles), plain.structure_loss(points, adjacency)),
        (contrastive_loss(points, tiles, 0.1), plain.contrastive_loss(points, adjacency, 0.1)),
    ):
        torch.testing.assert_close(found, expected)
        torch.testing.assert_close(
            *(torch.autograd.grad(3 * loss, points) for loss in (found, expected))
        )


def test_two_unlinked_orthogonal_rows_by_hand():
    loops = Batch(torch.zeros(2, 1, 1), torch.tensor([[0, 1], [0, 1]]), torch.tensor([1.0, 0]))
    points, tiles = torch.tensor([[1.0, 0], [0, 2]]), split_into_tiles(loops)
    structure = (math.log(1 + math.exp(-1)) + 2 * math.log(2) + math.log(1 + math.exp(4))) / 4
    assert structure_loss(points, tiles).item() == pytest.approx(structure)
    assert contrastive_loss(points, tiles, 0.5).item() == pytest.approx(math.log(1 + math.exp(-2)))


class LargestTensor(TorchDispatchMode):
    size = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        if isinstance(result, torch.Tensor):
            self.size = max(self.size, result.numel())
        return result


def test_no_tensor_is_quadratic_in_the_rows():
    batch = small_batch(num_nodes=3000)
    points = batch.hops[:, 0].clone().requires_grad_()
    with LargestTensor() as largest:
        tiles = split_into_tiles(batch)
        (structure_loss(points, tiles) + contrastive_loss(points, tiles, 0.1)).backward()
    assert 0 < largest.size <= 512**2
