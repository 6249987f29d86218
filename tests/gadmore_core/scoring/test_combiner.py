import numpy as np
import pytest
import torch

from gadmore_core.evidence import NUM_TRAITS, SIGNALS, by_kind
from gadmore_core.scoring import Combiner, CombinerSettings, sample_of_task, train_combiner
from gadmore_core.scoring._combiner import pieces

NAMES = list(SIGNALS)
TRAITS = np.zeros(NUM_TRAITS, dtype=np.float32)


def new_router(seed=0, **settings):
    return Combiner(CombinerSettings(**settings), torch.Generator().manual_seed(seed))


def random_signals(seed, count=200):
    return 3 * np.random.default_rng(seed).standard_normal((count, len(NAMES)), dtype=np.float32)


@pytest.mark.parametrize("seed", range(3))
def test_contributions_add_up_to_the_log_odds_against_a_typical_node(seed):
    router, signals = new_router(seed), random_signals(seed)
    expected = 0
    with torch.no_grad():
        for member in router.members:
            [prior], [weights] = member(torch.tensor(TRAITS)[None])
            sums = pieces(torch.tensor(signals)) @ weights.T
            expected += ((prior + sums).logsumexp(dim=1) - prior.logsumexp(dim=0)) / 4
    np.testing.assert_allclose(
        router.contributions(signals, TRAITS).sum(axis=1), expected, atol=1e-5
    )


def test_only_the_signal_that_stands_out_contributes():
    parts = new_router().contributions(4 * np.eye(len(NAMES), dtype=np.float32), TRAITS)
    assert ((parts != 0) == np.eye(len(NAMES))).all()
    for kind, part in by_kind(parts).items():
        assert (part != 0).tolist() == [signal.kind == kind for signal in SIGNALS.values()]


@pytest.mark.parametrize("name", NAMES)
def test_more_of_a_signal_always_raises_the_score(name):
    router, signals = new_router(), random_signals(0)
    before = router.contributions(signals, TRAITS).sum(axis=1)
    signals[:, NAMES.index(name)] += 0.5
    assert (router.contributions(signals, TRAITS).sum(axis=1) > before).all()


def test_the_router_learns_which_evidence_to_trust_on_which_graph():
    rng, samples = np.random.default_rng(0), []
    telling = {-1: NAMES.index("tight_ring"), 1: NAMES.index("unlike_neighbours")}
    for trait in [-1, 1] * 5:
        signals, labels = random_signals(len(samples), 500) / 3, np.arange(500) < 50
        signals[labels, telling[trait]] += 3
        samples.append(sample_of_task(signals, TRAITS + trait, labels, rng))
    router = new_router(members=1, steps=150)
    train_combiner(router, samples, torch.Generator().manual_seed(0))
    for trait in telling:
        scores = router.contributions(3 * np.eye(len(NAMES), dtype=np.float32), TRAITS + trait).sum(
            1
        )
        assert scores[telling[trait]] > 3 * scores[telling[-trait]]
