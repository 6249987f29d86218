from functools import partial

import pytest
import torch

from gadmore_core.numerics import products


@pytest.mark.parametrize("elu", [False, True])
@pytest.mark.parametrize("transposed", [False, True])
def test_the_convolution_is_the_matrix_product_in_values_and_gradients(
    monkeypatch, transposed, elu
):
    monkeypatch.setattr(products, "_CONVOLVE", True)
    rng = torch.Generator().manual_seed(0)
    x, weight, bias, upstream = (
        torch.randn(shape, generator=rng, requires_grad=True)
        for shape in ((400, 400), (130, 400), (130,), (400, 130))
    )
    rows = x.T if transposed else x
    found, expected = products.linear(rows, weight, bias, elu=elu), rows @ weight.T + bias
    if elu:
        expected = torch.nn.functional.elu(expected)
    torch.testing.assert_close(
        (found, torch.autograd.grad(found, (x, weight, bias), upstream, retain_graph=True)),
        (expected, torch.autograd.grad(expected, (x, weight, bias), upstream)),
        atol=2e-4,
        rtol=1e-5,
    )


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch has no oneDNN here")
def test_a_lone_thread_is_given_onednn_too(monkeypatch, request):
    monkeypatch.setattr(products, "_CONVOLVE", True)
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(1)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        products.linear(torch.ones(400, 400), torch.ones(130, 400))
    assert "aten::mkldnn_convolution" in {event.name for event in profile.events()}
