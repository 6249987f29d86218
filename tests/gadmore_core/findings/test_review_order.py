"""The order of review, on scores that are made by hand."""

import numpy as np
import pytest

from gadmore_core.findings._review_order import review_order
from gadmore_core.findings.ranking import ranked_scores
from gadmore_core.learning import KnownNodes
from gadmore_core.scoring.assessment import Assessment, Learned

NODES = np.arange(1000)
# Nodes 0 to 99 have strong evidence of one kind, and 100 to 199 weaker evidence of another.
PARTS = {
    "flow": np.where(NODES < 100, 9 - NODES / 100, 0),
    "timing": np.where(NODES // 100 == 1, 5 - NODES / 100, 0),
}
NONE = np.zeros(1000, int)


def queue(learned=None, role=NONE, ring=NONE, parts=PARTS):
    assessment = Assessment(sum(parts.values()), parts, learned=learned)
    table = ranked_scores(assessment.scores, parts)
    places = review_order(table, assessment, role, ring)
    assert sorted(places) == list(range(1, 1001))
    return table["node_id"].to_numpy()[places.argsort()]


def reviewed(nodes, label, **more):
    return Learned(known=KnownNodes(nodes, np.full(len(nodes), label)), **more)


def test_the_kinds_take_turns_each_from_its_best():
    first = queue()[:20]
    assert first[0] == 0 and 4 <= (first >= 100).sum() <= 10
    assert np.all(np.diff(first[first >= 100]) == 1) and np.all(np.diff(first[first < 100]) == 1)


def test_a_small_role_gets_turns_though_it_scores_lower():
    assert 80 in queue(role=(NODES // 20 == 4) * 1)[:20] and 80 not in queue()[:80]


def test_a_page_is_not_spent_on_one_ring_until_it_is_confirmed():
    ring, parts = (NODES < 30) * 1, {"flow": PARTS["flow"]}
    assert (queue(ring=ring, parts=parts)[:10] < 30).sum() <= 4
    assert queue(reviewed(NODES[:1], True), ring=ring, parts=parts)[:10].tolist() == [*range(1, 11)]


def test_a_kind_that_keeps_proving_innocent_is_left():
    assert (queue(reviewed(NODES[:10], False))[:10] >= 100).sum() >= 9


def test_it_follows_what_pays_and_still_tries_the_rest():
    order = queue(reviewed(NODES[-3:], True, resemblance=NODES * 1.0))
    assert 30 <= (order[:40] > 900).sum() < 40
    assert set(order[-3:]) == {997, 998, 999}


@pytest.mark.parametrize("seed", range(5))
def test_reviewed_nodes_come_last_whatever_was_learned(seed):
    rng = np.random.default_rng(seed)
    known = KnownNodes(rng.choice(1000, 60, replace=False), rng.random(60) < 0.3)
    learned = Learned(rng.random(1000), standing=rng.integers(2, size=1000) * 1.0, known=known)
    parts = {kind: rng.standard_normal(1000) for kind in PARTS}
    order = queue(learned, rng.integers(80, size=1000), rng.integers(5, size=1000), parts)
    assert set(order[-60:]) == set(known.nodes)
