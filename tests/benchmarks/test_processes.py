import signal
import sys

import pytest

from benchmarks.speed._processes import CutOffError, MeasurementError, command_cost, isolated


def test_peak_memory_is_the_command_s_own_and_not_its_parent_s():
    ballast = b"x" * 2**28
    cost = command_cost(sys.executable, "-c", f"b'x' * {len(ballast) // 2}")
    assert 0.125 < cost.peak_gib < 0.2


def test_a_failure_names_its_cause():
    with pytest.raises(MeasurementError, match=r"exit status 1 .*: no room$"):
        command_cost(sys.executable, "-c", "raise SystemExit('no room')")
    with pytest.raises(MeasurementError, match="killed by SIGKILL"):
        isolated(signal.raise_signal, signal.SIGKILL)
    with pytest.raises(CutOffError):
        isolated(signal.raise_signal, signal.SIGALRM)
