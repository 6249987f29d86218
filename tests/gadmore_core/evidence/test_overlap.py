"""Shared counterparties, against Jaccard indices from dense matrices."""

import numpy as np
import pytest
from scipy import sparse

from gadmore_core import Detector
from gadmore_core.evidence import EvidenceSettings
from gadmore_core.evidence._overlap import overlap_of
from tests.gadmore_core.evidence.observed import crowd
from tests.support import graph_of_rows


def overlap(held, others=10**9, **settings):
    """A last node has `others` unshared items. So many leave chance no part in any overlap."""
    items = sparse.csr_array(np.vstack([held, np.zeros(len(held[0]))]).astype(bool))
    sizes = np.append(np.diff(items.indptr)[:-1], others)
    found = overlap_of(items, items.T.tocsr(), sizes, EvidenceSettings(**settings))
    return type(found)(*(field[:-1] for field in found))


def brute_force(held, weight=1.0):
    """What each pair of nodes shares, and its Jaccard index."""
    both, sizes = (held * weight) @ held.T, held.sum(axis=1)
    np.fill_diagonal(both, 0)
    return both, both / np.maximum(sizes + sizes[:, None] - both, 1)


def test_by_hand():
    found = overlap([[1, 1, 1, 0, 0], [1, 1, 1, 0, 0], [0, 0, 1, 1, 0], [0, 0, 0, 0, 1], [0] * 5])
    assert found.twins == pytest.approx([1 + 1 / 64, 1 + 1 / 64, 2 / 64, 0, 0])
    assert found.repeated == pytest.approx([2, 2, 0, 0, 0])
    assert found.closest.tolist() == [1, 0, 0, -1, -1]
    assert found.company.tolist() == [1, 1, 2, 0, 0]


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_brute_force(seed):
    held = np.random.default_rng(seed).random((60, 40)) < 0.08
    found, (both, jaccard) = overlap(held, hub_size=100_000), brute_force(held)
    best = jaccard.max(axis=1)
    np.testing.assert_allclose(found.twins, (jaccard**3).sum(axis=1), rtol=1e-5)
    np.testing.assert_allclose(found.repeated, (jaccard**2 * (both - 1)).sum(axis=1), rtol=1e-5)
    # The trace of chance that is left breaks exact ties, either way.
    np.testing.assert_allclose(jaccard[np.arange(60), found.closest] * (found.closest >= 0), best)
    assert ((found.closest >= 0) == (best > 0)).all()
    at_least, above = (
        ((jaccard > 0) & compare(jaccard, best[:, None] / 2)).sum(axis=1)
        for compare in (np.greater_equal, np.greater)
    )
    assert ((above <= found.company) & (found.company <= at_least)).all()


def test_what_chance_would_share_does_not_count():
    # Each of two items has one other holder, who has 2 of 20 items: 0.2 by chance, taken twice.
    found = overlap([[1, 1], [1, 1]], others=16, hub_size=100_000)
    assert found.twins == pytest.approx([(1.6 / 2.4) ** 3] * 2)


def test_a_hub_counts_half_at_the_hub_size_and_nothing_far_beyond():
    held = np.arange(200)[:, None] < [20, 200]
    assert overlap(held[:, :1], hub_size=20).twins[0] == pytest.approx(19 * (0.5 / 1.5) ** 3)
    assert not overlap(held[:, 1:], hub_size=20).twins.any()


def test_a_small_budget_is_kept_and_goes_to_the_rare_items():
    held = np.zeros((300, 13), dtype=bool)
    held[np.arange(300), np.arange(300) % 10] = held[:3, 10:] = True
    thrifty, full = overlap(held, min_steps=1, steps_per_link=2), overlap(held)
    assert (full.closest >= 0).all()
    assert thrifty.company.sum() <= 2 * held.sum() < full.company.sum()
    assert thrifty.repeated[:3] == pytest.approx(full.repeated[:3]) and full.repeated[:3].all()


def test_a_crew_with_the_same_counterparties_stands_out_beside_a_hub():
    rows = [row[:2] for row in crowd(count=1200, accounts=300)]
    rows += [(f"n{n}", "hub") for n in range(300)]
    rows += [(f"crew{member}", f"n{n}") for member in range(4) for n in range(5)]
    graph, detector = graph_of_rows(*rows, ("crew0", "n9")), Detector.pretrained()
    evidence = detector.evidence(graph).set_index("node_id")
    for name in ("same counterparties", "shared counterparties"):
        assert set(evidence[name].nlargest(4).index) == {f"crew{member}" for member in range(4)}
    behind = detector.events_behind(graph, "crew0", "same counterparties")
    assert behind["target"].tolist() == [f"n{n}" for n in range(5)]
