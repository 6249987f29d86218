import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA
from torch.nn import functional
from torch.testing import assert_close

from gadmore_core.paper.alignment import align
from gadmore_core.paper.training import TrainingSettings
from gadmore_core.paper.training._losses import compute_losses
from tests.support import ALIGNMENT, planted_graph, small_batch, small_network


def test_without_multi_curvature_alignment_the_columns_are_plain_components():
    graph = planted_graph().graph
    found = align(graph, ALIGNMENT.updated({"plain_pca": True})).hops[:, 0]
    np.testing.assert_allclose(found, PCA(8).fit_transform(graph.x.astype(float)), atol=1e-4)


def test_without_the_mixture_attention_reconstructs_and_only_its_error_is_trained():
    network, batch = small_network(attention_scorer=True), small_batch()
    h = network.backbone(batch.hops)
    query, key = network.attention.query(h), network.attention.key(h)
    expected = functional.scaled_dot_product_attention(query[None], key[None], h[None])[0]
    assert_close(network.score(batch.hops), (expected - h).norm(dim=1))
    losses = compute_losses(network, network(batch.hops), batch, TrainingSettings())
    assert_close(losses["total"], (expected - h).square().mean())


def test_without_the_memory_router_a_linear_layer_routes_and_learns():
    network, batch = small_network(linear_router=True), small_batch()
    result = network(batch.hops)
    assert torch.equal(result.routing.experts[:, 0], network.gate(result.embedding).argmax(dim=1))
    result.output.square().sum().backward()
    assert network.gate.weight.grad.abs().max() > 0


def test_expert_use_is_the_routing_weight():
    network, hops = small_network(), small_batch().hops
    weights, routing = network.expert_weights(hops), network(hops).routing
    assert_close(weights.gather(1, routing.experts), routing.weights)
    assert weights.sum().item() == pytest.approx(len(hops))
