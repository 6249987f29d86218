import math

import pytest
import torch

from gadmore_core.paper.model import MemoryRouter, ModelSettings

FLAT = [torch.tensor(0.0, dtype=torch.float64)] * 3


@pytest.fixture
def router():
    return MemoryRouter(2, ModelSettings(num_experts=3, bank_size=2))


def test_a_logit_is_minus_the_distance_to_the_nearest_memory_or_zero_without_one(router):
    router.remember(0, torch.tensor([[3.0, 4], [30, 40]]), torch.ones(2), margin=0.1)
    router.remember(2, torch.tensor([[6.0, 0]]), torch.ones(1), margin=0.1)
    h = torch.zeros(1, 2, requires_grad=True)
    logits = router.logits(h, torch.zeros(1), FLAT)
    # At zero curvature the stereographic distance is twice the Euclidean one.
    assert logits.tolist() == [[-10, 0, -12]]
    assert not logits.requires_grad


def test_weights_are_the_gates_renormalised_over_the_best_two(router):
    routing = router.route(0.7 * torch.tensor([[math.log(1), math.log(6), math.log(3)]]))
    assert routing.gates[0].tolist() == pytest.approx([0.1, 0.6, 0.3])
    assert routing.experts.tolist() == [[1, 2]]
    assert routing.weights[0].tolist() == pytest.approx([2 / 3, 1 / 3])


def test_ties_go_to_the_lower_numbered_expert(router):
    routing = router.route(torch.tensor([[0.0, 0, 0], [-1, -1, 0], [-1, 0, 0]]))
    assert routing.experts.tolist() == [[0, 1], [2, 0], [1, 2]]


def test_a_full_bank_replaces_its_worst_memory_only_for_a_clearly_better_one(router):
    def offer(value, quality):
        router.remember(1, torch.full((1, 2), value), torch.tensor([quality]), margin=0.1)
        return router.memories[1, router.filled[1], 0].tolist()

    assert offer(1.0, 0.8) == [1]
    assert offer(2.0, 0.0) == [1, 2]
    assert offer(3.0, 0.09) == [1, 2]
    assert offer(4.0, 0.11) == [1, 4]
    assert offer(5.0, 1.0) == [1, 5]
    assert offer(6.0, 0.85) == [1, 5]
    assert router.filled.sum(dim=1).tolist() == [0, 2, 0]
