"""torch's OpenMP threads, which do not survive a fork."""

import ctypes
import sys

_PAUSE_SOFT = 1  # The runtime stops its threads and keeps its settings.


def stop_idle_threads() -> None:
    """Stop the calling thread's OpenMP workers. torch starts new ones when it next needs them.

    A forked child has none of its parent's threads, but GNU's OpenMP would wait for them for ever.
    If they are stopped before the fork, the parent and the child each start their own.
    """
    if extension := sys.modules.get("torch._C"):
        # The lookup also searches the libraries that the extension links, such as its OpenMP.
        pause = getattr(ctypes.CDLL(extension.__file__), "omp_pause_resource_all", None)
        if pause:
            pause(_PAUSE_SOFT)
