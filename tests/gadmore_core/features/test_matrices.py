import numpy as np
from scipy import sparse

from gadmore_core.features import is_bag_of_words


def test_words_are_wide_and_mostly_zero_however_they_are_stored():
    assert is_bag_of_words(np.eye(200)) and is_bag_of_words(sparse.eye_array(200, format="csr"))
    assert not is_bag_of_words(np.eye(50))
    assert not is_bag_of_words(sparse.csr_array(np.ones((5, 200))))
