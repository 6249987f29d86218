import numpy as np
from scipy import sparse

from gadmore_core.learning import views_of


def test_views_leave_out_the_nodes_without_attributes():
    # Nodes 0 and 1 each have one listed neighbour, with equal values. Only 1 has unlisted ones.
    ends = np.array([[0, 1, 1, 1], [2, 3, 4, 5]])
    links = sparse.csr_array((np.ones(4, np.float32), ends), (6, 6))
    coordinates = np.array([[1], [1], [9], [9], [np.nan], [np.nan]], np.float32)
    views = views_of(coordinates, np.zeros((6, 1), np.float32), links + links.T)
    assert views.own.ravel().tolist() == [-0.25, -0.25, 0.25, 0.25, 0, 0]
    assert views.surroundings[0, 0] == views.surroundings[1, 0] > 0
    assert all(np.isfinite(view).all() for view in views)
