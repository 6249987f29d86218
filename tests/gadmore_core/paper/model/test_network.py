import pytest
import torch

from benchmarks.plain import model as plain
from gadmore_core.paper.alignment import AlignmentSettings
from gadmore_core.paper.model import ModelSettings, Network, _network
from tests.support import small_batch, small_network


def paper_network():
    return Network(AlignmentSettings(), ModelSettings(), torch.Generator().manual_seed(0))


def test_the_default_network_has_the_papers_shape():
    network = paper_network()
    assert [k.item() for k in network.curvatures] == [0, -0.5, -1, 0.5, 1]
    assert all(k.requires_grad for k in network.curvatures)
    assert network.router.memories.shape == (5, 32, 2048)
    assert network.experts[0].encoder_weight.shape == (256, 2048)
    assert network.feature_decoder.weight.shape == (32, 2048)


@pytest.mark.parametrize(
    ("count", "expected"),
    [(2, [0, -0.5]), (4, [0, -0.5, -1, 0.5]), (7, [0, -0.5, -1, -1.5, 0.5, 1, 1.5])],
)
def test_initial_curvatures_for_other_numbers_of_experts(count, expected):
    assert ModelSettings(num_experts=count).initial_curvatures == expected


@pytest.mark.parametrize("top_k", [1, 2, 5])
@pytest.mark.parametrize("used", [False, True])
@pytest.mark.parametrize("scale", [0.05, 1, 20])
def test_scores_match_the_plain_transcription(scale, used, top_k):
    network, hops = small_network(used=used, top_k=top_k), small_batch(scale=scale).hops
    torch.testing.assert_close(network.score(hops), plain.score(network, hops))


def test_float32_scores_match_at_the_papers_size_across_blocks(monkeypatch):
    monkeypatch.setattr(_network, "_CPU_BLOCK_ENTRIES", 2048 * 1000)
    network, rng = paper_network(), torch.Generator().manual_seed(1)
    hops = torch.randn(2100, 3, 32, generator=rng) * torch.logspace(-2, -0.5, 2100)[:, None, None]
    with torch.no_grad():
        for expert, memories in enumerate(network.backbone(hops[:1500:100]).split(3)):
            network.router.remember(expert, memories, torch.ones(3), 0.1)
    found = network.score(hops)[1::20]
    expected = plain.score(network.double(), hops[1::20].double())
    torch.testing.assert_close(found.double(), expected, rtol=1e-4, atol=0)


@pytest.mark.parametrize("seed", range(3))
def test_a_score_depends_on_neither_the_order_of_the_rows_nor_their_blocks(monkeypatch, seed):
    network, hops = small_network(seed, torch.float32), small_batch(seed, dtype=torch.float32).hops
    expected = network.score(hops)
    monkeypatch.setattr(_network, "_CPU_BLOCK_ENTRIES", 256 * 9)
    order = torch.randperm(len(hops), generator=torch.Generator().manual_seed(seed))
    torch.testing.assert_close(network.score(hops[order]), expected[order])


def test_each_row_reaches_only_its_top_two_experts():
    result = small_network()(small_batch().hops)
    for expert, share in enumerate(result.shares):
        chosen = (result.routing.experts == expert).any(dim=1)
        assert share.rows.tolist() == chosen.nonzero()[:, 0].tolist()
    assert sum(len(share.rows) for share in result.shares) == 2 * 60


def test_noise_is_standard_gumbel_and_dropout_keeps_the_mean():
    noise = small_network(width=100, expert_width=50).draw_noise(
        20_000, torch.Generator().manual_seed(0)
    )
    assert noise.gumbel.mean().item() == pytest.approx(0.5772, abs=0.02)
    assert noise.gumbel.var().item() == pytest.approx(torch.pi**2 / 6, abs=0.05)
    assert (noise.dropout == 0).double().mean().item() == pytest.approx(0.1, abs=0.005)
    assert noise.dropout.mean().item() == pytest.approx(1, abs=0.005)
