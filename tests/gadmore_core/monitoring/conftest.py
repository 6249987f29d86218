import pytest

from tests.arrivals import Watch


@pytest.fixture
def watch(tmp_path):
    return Watch(tmp_path)
