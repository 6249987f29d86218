import pytest
import torch

from benchmarks.plain import model as plain_model
from benchmarks.plain import training as plain_training
from gadmore_core.paper.training import TrainingSettings, compute_losses
from tests.support import small_batch, small_network

SETTINGS = TrainingSettings()


def with_curvature(network, curvature):
    if curvature is not None:
        for k in network.curvatures:
            k.data.fill_(curvature)
    return network


def gradients(loss, network):
    names, parameters = zip(*network.named_parameters(), strict=True)
    found = torch.autograd.grad(loss, parameters, retain_graph=True, materialize_grads=True)
    return dict(zip(names, found, strict=True))


def fast_and_plain_losses(network, batch):
    noise = network.draw_noise(len(batch.hops), torch.Generator().manual_seed(0))
    fast = compute_losses(network, network(batch.hops, noise), batch, SETTINGS)
    result = plain_model.forward(network, batch.hops, noise)
    adjacency = plain_training.dense_adjacency(batch)
    return fast, plain_training.losses(network, result, batch.hops[:, 0], adjacency, SETTINGS)


@pytest.mark.parametrize("used", [False, True], ids=["new", "used"])
@pytest.mark.parametrize("scale", [0.1, 8])
@pytest.mark.parametrize("curvature", [None, -1.0, -1e-4, 0.0, 1e-4, 1.0])
def test_every_loss_matches_the_plain_one_in_value_and_gradient(curvature, scale, used):
    network = with_curvature(small_network(used=used), curvature)
    if scale > 1:
        # A clipped point plus a zero bias sits on the clip's kink, where no gradient is defined.
        for expert in network.experts:
            expert.encoder_bias.data += 1e-4
            expert.decoder_bias.data += 1e-4
    fast, plain = fast_and_plain_losses(network, small_batch(scale=scale))
    torch.testing.assert_close(fast, plain)
    for name in ("embedding", "feature", "structure", "contrastive", "total"):
        found, expected = gradients(fast[name], network), gradients(plain[name], network)
        torch.testing.assert_close(found, expected, rtol=1e-5, atol=1e-8)


def test_float32_gradients_match_too():
    network = small_network(dtype=torch.float32)
    fast, plain = fast_and_plain_losses(network, small_batch(dtype=torch.float32))
    found, expected = gradients(fast["total"], network), gradients(plain["total"], network)
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-6)
    assert all(gradient.any() for name, gradient in found.items() if name.endswith("manifold.k"))


@pytest.mark.parametrize("used", [False, True], ids=["new", "used"])
@pytest.mark.parametrize("scale", [0, 1e-30, 1e-7, 1e4, 1e15])
@pytest.mark.parametrize("curvature", [-1.0, -1e-9, 0.0, 1e-9, 1.0])
def test_zero_rows_and_huge_norms_stay_finite_in_float32(curvature, scale, used):
    network = with_curvature(small_network(dtype=torch.float32, used=used), curvature)
    batch = small_batch(scale=scale, dtype=torch.float32)
    batch.hops[:5] = 0
    noise = network.draw_noise(60, torch.Generator().manual_seed(0))
    total = compute_losses(network, network(batch.hops, noise), batch, SETTINGS)["total"]
    assert total.isfinite()
    assert all(gradient.isfinite().all() for gradient in gradients(total, network).values())
    assert network.score(batch.hops).isfinite().all()


def test_the_gate_loss_is_minus_the_entropy():
    network, batch = small_network(used=False), small_batch()
    uniform = compute_losses(network, network(batch.hops), batch, SETTINGS)["gate"]
    assert uniform.item() == pytest.approx(-torch.tensor(5.0).log().item())
