import numpy as np
import pytest

from gadmore_core.evaluation.shots import draw_shots


@pytest.mark.parametrize(("num_normal", "num_shots"), [(1, 0), (2, 1), (10, 5), (500, 10)])
def test_the_shots_are_normal_nodes_and_leave_some_to_be_judged(num_normal, num_shots):
    labels = np.arange(num_normal + 30) < 30
    shots = draw_shots(labels, seed=0)
    assert len(set(shots)) == num_shots and not labels[shots].any()
