"""Each baseline's defining formula, written out with dense matrices."""

import numpy as np
import pytest
import torch
from scipy import sparse, special
from torch import nn
from torch.nn import functional
from torch.testing import assert_close
from torch_geometric.nn import GCNConv

from gadmore_core import Graph
from gadmore_core.baselines import anomalydae, arc, bwgnn, cola, ghrn, ia_ggad, tam, unprompt
from gadmore_core.baselines.blocks import _rows, with_one_loop
from gadmore_core.methods.registry import create_method
from gadmore_core.paper.options import PaperOptions
from tests.support import QUICK, planted_graph

PLANTED = planted_graph(num_nodes=120)
N, Y = 120, torch.tensor(PLANTED.labels)
I = torch.eye(N)  # noqa: E741
SHOTS = np.flatnonzero(~PLANTED.labels)[:10]


def trained(name, **settings):
    """The method after two epochs, and the graph as it prepared it, viewed it, and as matrices."""
    method = create_method(name, {"epochs": 2} | settings)
    graph = method.prepare_matrices(PLANTED.graph, PaperOptions())
    if method.uses_source_labels:
        method.fit_with_labels([graph], [PLANTED.labels], seed=0)
    else:
        method.fit([graph], seed=0)
    view = method.view(method.on_device(graph, PLANTED.labels))
    x, adjacency = torch.tensor(graph.matrices["x"]), graph.matrices["adjacency"].toarray()
    return method, graph, view, x, torch.tensor(adjacency)


def sym(matrix):
    scale = matrix.sum(dim=1).rsqrt().nan_to_num(posinf=0)
    return scale[:, None] * matrix * scale


def rw(matrix):
    return functional.normalize(matrix, p=1)


def cosines(a, b):
    return functional.normalize(a) @ functional.normalize(b).T


def layer(module, h, operator):
    return functional.prelu(operator @ h @ module.weight.T + module.bias, module.slope)


def min_max(values):
    return (values - values.min()) / (values.max() - values.min())


def close(found, expected):
    assert_close(torch.as_tensor(found).float(), expected.detach(), atol=2e-4, rtol=2e-4)


def same_loss(found, expected, module):
    """In value, and in the gradient of each of the module's weights that takes part."""
    close(found, expected)
    weights = list(module.parameters())
    ours, theirs = (
        torch.autograd.grad(loss, weights, materialize_grads=True) for loss in (found, expected)
    )
    assert any(gradient.any() for gradient in theirs)
    for own, other in zip(ours, theirs, strict=True):
        assert_close(own, other, rtol=0, atol=1e-7 + 5e-4 * other.abs().max().item())


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    """Blocks so short that the test's graph takes several, with a shorter last one."""
    monkeypatch.setattr(_rows, "_BLOCK_ROWS", 50)
    monkeypatch.setattr(arc, "BLOCK_ROWS", 50)
    monkeypatch.setattr(anomalydae, "_BLOCK_ENTRIES", 50 * N)
    monkeypatch.setattr(unprompt, "_STRIP_ROWS", 5)


def test_gcn_is_two_of_pygs_convolutions():
    method, graph, view, h, adjacency = trained("gcn")
    for own in method.network:
        convolution = GCNConv(*own.weight.shape[::-1])
        convolution.lin.weight, convolution.bias = own.weight, own.bias
        h = functional.prelu(convolution(h, adjacency.nonzero().T), own.slope)
    close(method.score(graph), h[:, 0])
    expected = functional.binary_cross_entropy(h[:, 0].sigmoid(), Y.float())
    same_loss(next(method.losses(view)), expected, method.network)


def test_gat_is_masked_softmax_attention_with_dropout_in_training_only():
    method, graph, view, h, adjacency = trained("gat")
    for depth, own in enumerate(method.network):
        u = torch.einsum("hui,ni->hnu", own.weight, functional.elu(h) if depth else h)
        receiver, sender = torch.einsum("ehu,hnu->ehn", own.attention, u)
        logits = functional.leaky_relu(receiver[:, :, None] + sender[:, None, :], 0.2)
        weights = logits.masked_fill(adjacency + I == 0, -torch.inf).softmax(dim=2)
        h = (weights @ u).transpose(0, 1).flatten(1)
    close(method.score(graph), h[:, 0])
    same_loss(method.scores(view).sin().sum(), h.sin().sum(), method.network)
    assert next(method.losses(view)) != next(method.losses(view))


def test_bwgnns_filters_are_beta_wavelets_and_its_classes_are_balanced():
    method, _, view, x, adjacency = trained("bwgnn")
    half = (I - sym(adjacency + I)) / 2
    filters = bwgnn.wavelets(I, view[1])
    for i, found in enumerate(filters):
        beta = special.beta(i + 1, 3 - i)
        close(found, half.matrix_power(i) @ (I - half).matrix_power(2 - i) / beta)
    close(sum(filters), 3 * I)
    logits = torch.stack([torch.zeros(len(x)), method.scores(view)], dim=1)
    weight = torch.tensor([1, (~Y).sum() / Y.sum()])
    close(next(method.losses(view)), functional.cross_entropy(logits, Y.long(), weight))


def test_ghrn_prunes_the_edges_whose_ends_disagree_most():
    path = sparse.diags_array([np.ones(3), np.ones(3)], offsets=[1, -1], format="csr")
    signal = np.array([[1.0], [1], [-2], [1]]) * [[1], [2], [1], [1]]
    assert ghrn.pruned(path, signal, 0.2).toarray()[1].tolist() == [1, 1, 0, 0]
    assert ghrn.pruned(path, signal, 0.39).nnz == 8  # the next pair would pass the quota
    assert (ghrn.pruned(path, signal, 0) != with_one_loop(path)).nnz == 0


def test_ghrn_prunes_by_its_predictions_and_not_by_labels():
    method, graph, view, _, adjacency = trained("ghrn", pruned_share=0.1)
    assert view[0].adjacency.nnz < (adjacency + I).sum()
    assert (view[0].adjacency != method.target_view(graph)[0].adjacency).nnz == 0


def test_anomalydae_scores_exactly_and_trains_on_an_unbiased_sample():
    method, graph, view, x, adjacency = trained("anomalydae", sampled_columns=40)
    net = method.network
    z = net.attend(net.embed(x).relu(), view[1]) + net.bias
    structure = (sym(adjacency + I) - (z @ z.T).sigmoid()).norm(dim=1)
    expected = (structure + (x - net.decode(net.encode(x).relu())).norm(dim=1)) / 2
    close(method.score(graph), expected)
    same_loss(method.scores(view).mean(), expected.mean(), net)
    sampled = [next(method.losses(view)).item() for _ in range(50)]
    assert np.mean(sampled) == pytest.approx(expected.mean().item(), rel=0.01)


def test_colas_context_is_three_companions_and_hides_the_node_itself():
    method = create_method("cola", {"epochs": 0})
    star = [[0, 0, 0, 0, 5, 0], [1, 2, 3, 4, 6, 0]]  # with a lone pair, a loop and an isolated node
    graph = method.prepare_matrices(Graph(x=np.eye(8), edge_index=star), PaperOptions())
    x, links, operator = method.view(method.on_device(graph))
    companions = cola.draw_companions(links.indptr, links.indices, np.random.default_rng(0))
    assert [len(set(row) - {node}) for node, row in enumerate(companions[:5])] == [3] * 5
    assert companions[1, 0] == 0 and companions[5:].tolist() == [[6] * 3, [5] * 3, [-1] * 3]
    parts = (operator.indptr, operator.indices, operator.data)
    contexts = cola.aggregated_contexts(companions, x.numpy(), *parts)
    for node in range(7):
        rows = [*companions[node], node]
        features = x[rows] * torch.tensor([[1], [1], [1], [0]])
        close(contexts[node], torch.tensor(operator.toarray()[np.ix_(rows, rows)]) @ features)
    assert not contexts[7].any()


def test_cola_learns_to_tell_a_node_from_a_stranger():
    method, _, view, _, _ = trained("cola", epochs=150, learning_rate=0.01)
    own, foreign = method.network(*method._shuffled_round(view)[1:])
    assert (own > foreign).float().mean() > 0.7


def test_tams_truncation_needs_both_ends_to_reject_an_edge():
    x = np.array([[0.0], [1], [2], [12], [22]])
    graph = with_one_loop(sparse.diags_array([np.ones(4)] * 2, offsets=[1, -1], format="csr"))
    for seed in range(5):
        kept = tam.truncated(graph, x, np.random.default_rng(seed)).toarray()
        assert kept.diagonal().all() and kept.diagonal(1).tolist() == [1, 1, 0, 0]
    assert tam.truncated(graph, 0 * x, None) is graph


def test_tams_loss_and_score_use_the_whole_graph():
    method, graph, _, x, adjacency = trained("tam", chains=1, rounds=2, regularisation=3.0)
    view, whole, affinities = method.target_view(graph), adjacency + I, []
    for net, operator, loss in zip(
        method.network, view.operators, method.losses(view), strict=True
    ):
        operator = torch.tensor(operator.matrix.toarray())
        assert (operator > 0).sum() < whole.sum()
        z = layer(net.second, layer(net.first, x, operator), operator)
        affinities.append((cosines(z, z) * rw(whole)).sum(dim=1))
        u = z @ net.projection.T
        same_loss(loss, 3 * (cosines(u, u) * rw(1 - whole)).sum() - affinities[-1].sum(), net)
    close(method.score(graph), 1 - min_max(sum(affinities)))


def test_unprompts_contrast_by_its_formula():
    rng = torch.Generator().manual_seed(0)
    u, v = views = nn.ParameterList(torch.randn(2, 7, 4, generator=rng).unbind())

    def one_way(a, b):
        across, within = (cosines(a, b) / 0.5).exp(), (cosines(a, a) / 0.5).exp()
        return -(across.diag() / (across.sum(1) + within.sum(1) - within.diag())).log().mean()

    same_loss(unprompt.contrastive_loss(u, v), (one_way(u, v) + one_way(v, u)) / 2, views)


def test_unprompt_tunes_only_its_prompts_and_scores_by_agreement():
    method, graph, view, x, adjacency = trained("unprompt", **{"pretraining.epochs": 2})
    net = method.network.eval()
    prompted = x + net.gate(x).softmax(dim=1) @ net.prompts
    net.encoder.requires_grad_(False)
    own, around = (
        net.projection(net.encoder(h, torch.arange(N)))
        for h in (prompted, rw(adjacency) @ prompted)
    )
    agreement = functional.cosine_similarity(own, around)
    close(method.score(graph), 1 - min_max(agreement))
    tuned = nn.ParameterList(weight for weight in net.parameters() if weight.requires_grad)
    same_loss(next(method.losses(view)), (agreement * (2 * Y - 1)).mean(), tuned)
    before = trained("unprompt", epochs=0, **{"pretraining.epochs": 2})[0].state()
    changed = {
        name.partition(".")[0] for name, v in method.state().items() if (v != before[name]).any()
    }
    assert changed == {"prompts", "gate", "projection"}


@pytest.mark.parametrize(("name", "stage"), [("unprompt", "pretraining"), ("ghrn", "first")])
def test_epochs_are_counted_through_both_stages(name, stage):
    first = {"pretraining.epochs": 2} if name == "unprompt" else {}
    method, epochs = create_method(name, {"epochs": 2} | first), []
    graph = method.prepare_matrices(PLANTED.graph, PaperOptions())
    method.fit_with_labels([graph], [PLANTED.labels], 0, epochs.append)
    assert [(epoch.number, epoch.total) for epoch in epochs] == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert [[*epoch.figures] for epoch in epochs[1:3]] == [[f"loss/{stage}"], ["loss/total"]]


def test_anomalygfm_scores_residuals_by_two_prototypes_and_its_shots_move_one():
    method, graph, view, x, adjacency = trained("anomalygfm-10shot")
    net, operator = method.network, sym(adjacency) + I
    z = layer(net.second, layer(net.first, x, operator), operator)
    residuals = z - rw(adjacency) @ z
    sampled = torch.cat([z, residuals], dim=1)[view.rows]
    same_loss(torch.cat(net(view), dim=1).sin().mean(), sampled.sin().mean(), net)
    normal, anomalous = net.prototypes(net.draws)
    moved = method.adapted(normal.detach(), residuals[SHOTS].detach())

    def expected(prototype, beta):
        to_anomalous, to_normal = cosines(torch.stack([anomalous, prototype]), residuals)
        return to_anomalous.exp() + beta * (-to_normal).exp()

    close(method.score(graph), expected(normal, 6))
    close(method.score_with_shots(graph, SHOTS), expected(moved, 0.5))
    method.settings = method.settings.updated({"tuning.epochs": 0})
    start = method.adapted(normal.detach(), residuals[SHOTS].detach())
    assert (residuals[SHOTS] - moved).norm() < (residuals[SHOTS] - start).norm()
    assert (len(view.rows), Y[view.rows].sum()) == (36, 9)


def residual_embeddings(backbone, hops):
    z = backbone.last(
        functional.elu(backbone.second(functional.elu(backbone.first(hops.flatten(0, 1)))))
    )
    z = z.view(len(hops), 3, -1)
    return torch.cat([z[:, 1] - z[:, 0], z[:, 2] - z[:, 0]], dim=1), z[:, 2]


def test_arc_reconstructs_each_node_from_the_shots():
    method, graph, _, hops, _ = trained("arc-10shot", width=16)
    h, attention = residual_embeddings(method.network.backbone, hops)[0], method.network.attention
    weights = (attention.query(h) @ attention.key(h[SHOTS]).T / 32**0.5).softmax(dim=1)
    close(method.score_with_shots(graph, SHOTS), (h - weights @ h[SHOTS]).norm(dim=1))


def test_ia_ggads_codes_move_a_fifth_of_the_way_to_their_rows():
    method, _, _, hops, _ = trained("ia-ggad", width=16, codes=200)
    net, before = method.network, method.network.codes.clone()
    z = residual_embeddings(net.backbone, hops)[1] + net.bias
    nearest = cosines(z, before).argmax(dim=1)
    loss, chosen = net.quantisation_loss(hops[:, 2]), before[nearest]
    decoded = net.decoder(z + (chosen - z).detach())
    same_loss(loss, (z - decoded).square().mean() + (z - chosen).square().mean() / 4, net)
    for code in range(200):
        rows = functional.normalize(z[nearest == code])
        goal = functional.normalize(rows.mean(dim=0) if len(rows) else before[code], dim=0)
        close(net.codes[code], 0.8 * before[code] + 0.2 * goal)


@pytest.mark.parametrize("spread", [0.01, 0.2, 10])
@pytest.mark.parametrize("num_codes", [1, 40])
def test_ia_ggads_shortcut_finds_the_codes_that_a_full_search_does(spread, num_codes):
    rng = torch.Generator().manual_seed(0)
    codes = functional.normalize(torch.randn(num_codes, 6, generator=rng))
    rows = functional.normalize(codes[-1] + spread * torch.randn(2000, 6, generator=rng))
    assert torch.equal(ia_ggad.nearest_codes(rows, codes), (rows @ codes.T).argmax(dim=1))


def test_ia_ggad_scores_by_random_references_and_one_weight():
    method, graph, _, hops, adjacency = trained("ia-ggad", width=16, codes=8)
    net, operator = method.network, sym(adjacency + I)
    h = residual_embeddings(net.backbone, hops)[0]
    method.target_view(graph)
    references, bank = h[method.rng.permutation(N)[:10]], method.bank.repeat(1, 2)
    assert torch.equal(method.bank, net.codes)
    centres = torch.stack([references.mean(0), bank[(references @ bank.T).argmax(1)].mean(0)])
    z = hops[:, 0]
    for own in (net.first, net.second):
        z = (operator @ z @ own.weight.T + own.bias).relu()
    misfit = 1 - min_max((cosines(z, z) * rw(adjacency + I)).sum(dim=1))
    close(method.score(graph), 0.9 * (h[:, None] - centres).norm(dim=2).mean(dim=1) + 0.1 * misfit)


def test_the_controls():
    graph = Graph(x=[[0.0]] * 9 + [[50]], edge_index=[[0, 1, 0, 0], [1, 0, 2, 0]])

    def scores(name, settings=None):
        method = create_method(name, settings)
        prepared = method.prepare_matrices(graph, PaperOptions())
        method.fit([prepared], seed=0)
        return method, prepared, method.score(prepared)

    assert scores("degree")[2].tolist() == [2, 1, 1] + [0] * 7
    assert scores("row-count")[2].tolist() == [4, 2, 1] + [0] * 7
    assert scores("isolation-forest")[2].argmax() == 9
    graph = PLANTED.graph
    norm, prepared, found = scores("gadmore-norm", QUICK)
    close(found, norm.network(norm.hops(prepared)).embedding.norm(dim=1))
    assert not scores("gadmore-untrained", {"model.width": 8})[0].network.router.filled.any()
