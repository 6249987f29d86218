"""A loop over a large graph mostly waits for its neighbours' rows. These shorten the wait."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from data_contracts.graph import Array
from gadmore_core.numerics.compiled import compiled

LOOKAHEAD = 16  # edges between asking for a row and using it

_LINE_BYTES = 64


def empty_rows(num_rows: int, width: int) -> Array:
    """A float32 matrix that starts on a cache line, so that its rows straddle the fewest."""
    buffer = np.empty(num_rows * width + _LINE_BYTES // 4, dtype=np.float32)
    start = -buffer.ctypes.data % _LINE_BYTES // 4
    return buffer[start : start + num_rows * width].reshape(num_rows, width)


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """In compiled code, start loading the entry at this flat index. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # to read, into every cache, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, *flags])

    return numba.void(array, numba.intp), generate


prefetch: Any = intrinsic(_prefetch)


@compiled()
def prefetch_row(rows: Array, row: int) -> None:
    """Of a contiguous float32 array, counting along all its axes but the last."""
    width = rows.shape[-1]
    for column in range(0, width, _LINE_BYTES // 4):
        prefetch(rows, row * width + column)


@compiled()
def ahead(values: Array, position: int) -> Any:
    """The entry that a loop will reach by the time that what it names has been loaded."""
    return values[np.uint64(min(position + LOOKAHEAD, len(values) - 1))]
