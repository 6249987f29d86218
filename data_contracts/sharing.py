"""Which entities share a value, such as a device or a card, and the edges that this makes.

Throughout, `entities` is each event's node, and `codes` is each event's value in one link column,
numbered from 0, or -1 for an empty cell.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A value that more entities share makes no edges, since its pairs would grow with the square.
MAX_SHARERS = 12

_LOW = 2**32 - 1


def holdings(entities: NDArray[Any], codes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each value with each entity that has it, once, in order of value and then of entity."""
    filled = codes >= 0
    keys = distinct(codes[filled].astype(np.int64) << 32 | entities[filled])
    return keys >> 32, keys & _LOW


def num_sharers(entities: NDArray[Any], codes: NDArray[Any]) -> NDArray[Any]:
    """For each value, how many entities have it."""
    return np.bincount(holdings(entities, codes)[0])


def are_linking(entities: NDArray[Any], codes: NDArray[Any]) -> NDArray[Any]:
    """Which events have a value that makes edges."""
    sharers = num_sharers(entities, codes)
    return np.append((sharers > 1) & (sharers <= MAX_SHARERS), False)[codes]


def linked_pairs(entities: NDArray[Any], columns: Iterable[NDArray[Any]]) -> NDArray[Any]:
    """Each pair that shares a value, once and in order, with its lower node first, `[2, pairs]`."""
    keys = [np.empty(0, np.int64)]
    for codes in columns:
        values, holders = holdings(entities, codes)
        sharers = np.bincount(values)
        starts = sharers.cumsum() - sharers
        for size in range(2, MAX_SHARERS + 1):
            groups = holders[starts[sharers == size, None] + np.arange(size)]
            lower, higher = np.triu_indices(size, 1)
            keys.append((groups[:, lower] << 32 | groups[:, higher]).ravel())
    pairs = distinct(np.concatenate(keys))
    return np.stack([pairs >> 32, pairs & _LOW])


def distinct(keys: NDArray[Any]) -> NDArray[Any]:
    """Sorts `keys` in place. `np.unique` hashes them instead, which is many times slower."""
    keys.sort()
    return np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])
