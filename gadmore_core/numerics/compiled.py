"""The decorator for every loop that numba compiles."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[_Function], _Function]:
    """Compile a function on its first call, to run without the interpreter's lock.

    `options` are those of `numba.njit`. The machine code is cached beside the source, or else in
    the user's cache folder. If neither can be written, each process compiles the function again.
    """

    def decorate(function: Any) -> Any:
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # numba found no folder that it can write to.
            return numba.njit(nogil=True, **options)(function)

    return decorate
