import numpy as np
import pytest
import torch

from gadmore_core.evidence import INPUTS, TRAITS, EvidenceTable, Signal
from gadmore_core.scoring import Combiner, CombinerSettings, sample_of_task, train_combiner, weigh
from gadmore_core.scoring._combiner import pieces

NAMES = list(INPUTS)
ORDINARY = np.zeros(len(TRAITS), dtype=np.float32)


def new_combiner(seed=0, **settings):
    return Combiner(CombinerSettings(**settings), torch.Generator().manual_seed(seed))


def random_surprises(seed, count=200):
    return 3 * np.random.default_rng(seed).standard_normal((count, len(NAMES)), dtype=np.float32)


def table_of(surprises, traits=ORDINARY, names=NAMES):
    rest = {"value": None, "phrases": None, "events": None}
    signals = {
        str(number): Signal(name=name, kind=INPUTS[name], weighed_as=name, surprise=own, **rest)
        for number, (name, own) in enumerate(zip(names, surprises.T, strict=True))
    }
    triangles = np.zeros(len(surprises))
    return EvidenceTable(signals=signals, traits=traits, behaviour=[], triangles=triangles)


def scores_of(combiner, *table):
    return weigh(table_of(*table), combiner).scores


@pytest.mark.parametrize("seed", range(3))
def test_contributions_add_up_to_the_log_odds_against_a_typical_node(seed):
    combiner, surprises = new_combiner(seed), random_surprises(seed)
    expected = 0
    with torch.no_grad():
        for member in combiner.members:
            [prior], [weights] = member(torch.tensor(ORDINARY)[None])
            sums = pieces(torch.tensor(surprises)) @ weights.T
            expected += ((prior + sums).logsumexp(dim=1) - prior.logsumexp(dim=0)) / 4
    np.testing.assert_allclose(scores_of(combiner, surprises), expected, atol=1e-5)


def test_only_the_input_that_stands_out_contributes():
    found = weigh(table_of(4 * np.eye(len(NAMES), dtype=np.float32)), new_combiner())
    assert ((np.array(list(found.contributions.values())) != 0) == np.eye(len(NAMES))).all()
    for kind, part in found.parts.items():
        assert (part != 0).tolist() == [own == kind for own in INPUTS.values()]


def test_more_of_any_input_always_raises_the_score():
    combiner, surprises = new_combiner(), random_surprises(0)
    before = scores_of(combiner, surprises)
    for step in 0.5 * np.eye(len(NAMES), dtype=np.float32):
        assert (scores_of(combiner, surprises + step) > before).all()


def test_an_absent_input_counts_as_typical_and_a_shared_one_as_its_highest_signal():
    combiner, surprises = new_combiner(), random_surprises(0)[:, :3]
    whole = np.zeros((len(surprises), len(NAMES)), np.float32)
    whole[:, NAMES.index("chain")] = surprises[:, 0]
    whole[:, NAMES.index("categories")] = surprises[:, 1:].max(axis=1)
    found = scores_of(combiner, surprises, ORDINARY, ["chain", "categories", "categories"])
    np.testing.assert_allclose(found, scores_of(combiner, whole), atol=1e-6)


TELLING = {-1: NAMES.index("tight_ring"), 1: NAMES.index("funnel")}


@pytest.fixture(scope="module")
def trained():
    rng, samples = np.random.default_rng(0), []
    for trait in [-1, 1] * 5:
        surprises, labels = random_surprises(len(samples), 2000) / 3, np.arange(2000) < 200
        surprises[labels, TELLING[trait]] += 3
        samples.append(sample_of_task(table_of(surprises, ORDINARY + trait), labels, rng))
    combiner = new_combiner(members=1, patterns=4, steps=150, false_alarms=0.02)
    train_combiner(combiner, samples, torch.Generator().manual_seed(0))
    return combiner


@pytest.mark.parametrize("trait", TELLING)
def test_it_learns_which_evidence_to_trust_on_which_graph(trained, trait):
    scores = scores_of(trained, 3 * np.eye(len(NAMES), dtype=np.float32), ORDINARY + trait)
    assert scores[TELLING[trait]] > 3 * scores[TELLING[-trait]]


@pytest.mark.parametrize("trait", TELLING)
def test_fresh_innocent_nodes_pass_the_flag_line_as_often_as_was_asked_for(trained, trait):
    found = weigh(table_of(random_surprises(99, 20_000) / 3, ORDINARY + trait), trained)
    flagged = found.scores > np.median(found.scores) + found.flag_margin
    assert flagged.mean() == pytest.approx(0.02, abs=0.008)
