import numpy as np
import pytest

from data_contracts.graph import Graph
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.evidence import RECONSTRUCTION_SIGNAL, SIGNALS, measure_evidence
from gadmore_core.evidence._signals import calibrated
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.scoring.practice import CommunitySettings, community_graph, plant


def evidence_of(graph):
    return measure_evidence(graph.x, without_loops(undirected_adjacency(graph)))


def normal_graph(**settings):
    settings = CommunitySettings(**{"num_features": 20, "homophily": 0.97} | settings)
    return community_graph(settings, np.random.default_rng(0))


def test_every_listed_signal_is_measured():
    assert {*evidence_of(normal_graph()).signals, RECONSTRUCTION_SIGNAL} == set(SIGNALS)


@pytest.mark.parametrize(
    ("signal", "kind"),
    [
        ("tight_ring", "rings"),
        ("loose_ring", "rings"),
        ("block", "bipartite_blocks"),
        ("degree", "stars"),
        ("degree_among_neighbours", "stars"),
        ("unlike_neighbours", "swapped_attributes"),
        ("unlike_in_detail", "swapped_attributes"),
        ("unlike_second_neighbours", "swapped_attributes"),
        ("unlike_any_neighbour", "swapped_attributes"),
        ("magnitude", "inflated_attributes"),
        ("extreme_value", "inflated_attributes"),
        ("rare_values", "fringe_attributes"),
        ("distance_from_centre", "fringe_attributes"),
    ],
)
def test_each_signal_sees_the_anomaly_that_it_is_for(signal, kind):
    task = plant(normal_graph(), [kind], 0.03, np.random.default_rng(1))
    assert detection_metrics(evidence_of(task.graph).signals[signal], task.labels)["auroc"] > 0.8


def test_a_clique_of_strangers_is_more_suspicious_than_one_of_look_alikes():
    graph = normal_graph()
    alike = np.linalg.norm(graph.x - graph.x[0], axis=1).argsort()[:12]
    strangers = np.setdiff1d(np.arange(100), alike)[:12]
    pairs = np.array(np.triu_indices(12, k=1))
    edge_index = np.hstack([graph.edge_index, alike[pairs], strangers[pairs]])
    ring = evidence_of(Graph(x=graph.x, edge_index=edge_index)).signals["tight_ring"]
    assert np.median(ring[strangers]) > np.median(ring[alike]) + 2


def test_the_units_of_a_tables_columns_do_not_matter():
    graph = normal_graph()
    units = np.random.default_rng(0).choice([2.0**-10, 1, 2.0**20], (2, 20))
    first, second = (evidence_of(Graph(x=graph.x * u, edge_index=graph.edge_index)) for u in units)
    np.testing.assert_equal(first.signals, second.signals)


def test_calibration_by_hand():
    # Of 0 to 100, the middle 80% spans 80 and the middle 50% spans 50.
    z = calibrated("degree", np.append(np.arange(101.0), np.nan))
    spread = (80 / 2.56 + 50 / 1.35) / 2
    assert z[[50, 100, 101]] == pytest.approx([0, 2 * np.arcsinh(50 / spread / 2), 0])


def test_round_off_in_a_constant_signal_is_not_evidence():
    assert np.abs(calibrated("degree", 1 + 1e-7 * np.eye(100)[0])).max() < 1e-4
