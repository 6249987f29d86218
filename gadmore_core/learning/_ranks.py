"""Any column as one byte for each node, which means the same in another export."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.numerics.compiled import compiled

MISSING = 0
_LOWEST = 24  # The gap sets a missing value apart from the lowest one.
_SAMPLE = 2048
_STEPS_PER_SURPRISE, _LEAST_SURPRISE = 20, -3


def ranks(values: Array) -> Array:
    """Each value's quantile, from 24 to 255. Equal values share their middle one, and NaN is 0."""
    sample = values[:: 1 + len(values) // _SAMPLE]
    known = sample[sample == sample]
    known = known if len(known) else values[values == values]
    centre = np.partition(known, len(known) // 2)[len(known) // 2] if len(known) else 0
    out = np.empty(len(values), np.uint8)
    _rank(np.subtract(values, float(centre)).astype(np.float32, copy=False).view(np.uint32), out)
    return out


def levels(surprise: Array) -> Array:
    """A surprise on its own scale, which tells the rarest nodes apart as a quantile cannot."""
    steps = (np.nan_to_num(surprise) - np.float32(_LEAST_SURPRISE)) * _STEPS_PER_SURPRISE
    return steps.clip(0, 255).astype(np.uint8)


def surprises_of(steps: Array) -> Array:
    """The inverse of `levels`."""
    return steps / np.float32(_STEPS_PER_SURPRISE) + _LEAST_SURPRISE


@compiled()
def _rank(bits: Array, out: Array) -> None:
    """Counting replaces a sort. A float's first 16 bits tell apart values that differ by 1%."""
    counts, rank = np.zeros(2**16, np.int32), np.zeros(2**16, np.uint8)
    for value in bits:
        counts[value >> 16] += 1
    counts[0] += counts[0x8000]  # minus zero
    infinity = 0x7F80  # Larger bit patterns are NaN.
    total = counts[: infinity + 1].sum() + counts[0x8001 : 0x8001 + infinity].sum()
    below = 0
    for step in range(-infinity, infinity + 1):
        key = step if step >= 0 else 0x8000 - step
        if counts[key]:
            rank[key] = _LOWEST + int((256 - _LOWEST) * (below + counts[key] / 2) / total)
            below += counts[key]
    rank[0x8000] = rank[0]
    for node in range(len(bits)):
        out[node] = rank[bits[node] >> 16]
