import numpy as np
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.evaluation.metrics import detection_metrics


def test_metrics_by_hand():
    # Three of the four pairs are in order; precision is 1 and then 2/3 at the two anomalies.
    found = detection_metrics(np.array([4, 3, 2, 1]), np.array([True, False, True, False]))
    assert found == pytest.approx({"auroc": 0.75, "auprc": 5 / 6})


def test_equal_scores_earn_nothing_from_the_order_of_the_rows():
    found = detection_metrics(np.ones(4), np.array([True, False, False, False]))
    assert found == pytest.approx({"auroc": 0.5, "auprc": 0.25})


def test_one_class_cannot_be_evaluated():
    with pytest.raises(InvalidDataError, match="at least one anomalous"):
        detection_metrics(np.ones(2), np.zeros(2, dtype=bool))
