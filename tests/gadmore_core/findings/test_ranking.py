import numpy as np
import pytest

from data_contracts.errors import NumericalError
from gadmore_core.findings.ranking import ranked_scores


def test_the_highest_score_comes_first_and_ties_share_a_rank():
    assert ranked_scores(np.array([1.0, 5, 3, 5])).to_dict("list") == {
        "node_id": [1, 3, 2, 0],
        "score": [5, 5, 3, 1],
        "rank": [1, 1, 3, 4],
    }


def test_a_score_that_overflowed_is_never_ranked():
    with pytest.raises(NumericalError):
        ranked_scores(np.array([1.0, np.inf]))
