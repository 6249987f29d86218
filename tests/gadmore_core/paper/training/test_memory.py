import pytest
import torch

from gadmore_core.paper.training import TrainingSettings
from gadmore_core.paper.training._memory import admitted, qualities, quality_threshold

SETTINGS = TrainingSettings()


def test_quality_runs_from_the_largest_error_to_the_smallest():
    assert qualities(torch.tensor([2.0, 6, 3])).tolist() == pytest.approx([1, 0, 0.75])
    assert qualities(torch.tensor([2.0, 2])).tolist() == [1, 1]


@pytest.mark.parametrize(("epoch", "expected"), [(16, 0.316), (30, 0.54), (40, 0.7), (50, 0.7)])
def test_the_threshold_rises_after_the_cold_start(epoch, expected):
    assert quality_threshold(epoch, SETTINGS) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("quality", "expected"),
    [
        pytest.param([0.8, 0, 1, 0.75, 0.9], [2, 4, 0], id="capped at the best three"),
        pytest.param([0.8, 0, 1, 0.7], [2, 0, 3], id="the threshold itself passes"),
        pytest.param([0, 0.1, 0.2, 0.3, 1], [4, 3], id="a poor batch falls back to its top 30%"),
        pytest.param([0, 0.9, 1], [2, 1], id="the fall-back never raises the gate"),
    ],
)
def test_the_gate(quality, expected):
    assert admitted(torch.tensor(quality), 0.7, SETTINGS).tolist() == expected
