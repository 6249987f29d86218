import os
import subprocess
import sys

import pytest

LOOP = """
from gadmore_core.numerics.compiled import compiled

@compiled()
def double(number):
    return 2 * number

print(double(21), len(double.signatures))
"""


@pytest.mark.parametrize("writable", [True, False])
def test_a_loop_is_compiled_and_is_cached_if_there_is_a_place_for_it(tmp_path, write, writable):
    # Permissions do not stop root, so a file stands where each cache folder would be.
    blocked = write("blocked", "")
    if not writable:
        write("__pycache__", "")
    env = os.environ | {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "NUMBA_CACHE_DIR": ""}
    output = subprocess.check_output([sys.executable, write("loop.py", LOOP)], env=env, text=True)
    assert output.split() == ["42", "1"]
    assert any(tmp_path.rglob("*.nbi")) == writable
