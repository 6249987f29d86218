"""A number for each distinct text among many millions of cells.

Arrow's `dictionary_encode` does the same, but waits for memory three times over for each cell,
which made it half of the cost of reading a large edge table.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from data_contracts.graph import Array
from gadmore_core.numerics.cache_lines import LOOKAHEAD, ahead, prefetch
from gadmore_core.numerics.compiled import compiled

_BLOCK_CELLS = 2**16
_LOW = 2**32 - 1
_SEED = hash(__name__)  # It varies, so that no file can be made to collide, and leaves no trace.


def numbered_text(cells: pa.ChunkedArray) -> tuple[pa.Array, Array]:
    """The distinct texts in order of appearance, and each cell's position. None may be null."""
    # A slot holds a text's hash above its position, or -1. `ends` divides `heap` into the texts.
    slots, ends, heap = np.full(2, -1), np.zeros(1, np.int64), np.empty(0, np.uint8)
    positions, done, count = np.empty(len(cells), np.int32), 0, 0
    for starts, text in _blocks(cells):
        size = len(starts) - 1
        if len(slots) < 2 * (count + size):
            slots = _rehashed(slots[slots >= 0], np.full(2 << (count + size - 1).bit_length(), -1))
        ends = _with_room(ends, count + size + 1)
        heap = _with_room(heap, ends[count] + len(text))
        hashes = _hashes(starts, text, _SEED) >> 33 & (_LOW >> 1)
        count = _number(starts, text, hashes, slots, ends, heap, count, positions[done:])
        done += size
    buffers = (pa.py_buffer(ends[: count + 1]), pa.py_buffer(heap[: ends[count]]))
    return pa.LargeStringArray.from_buffers(count, *buffers).cast(pa.string()), positions


def text_hashes(cells: pa.ChunkedArray) -> Array:
    """A 64-bit number for each cell. Where these all differ, so do the cells."""
    return np.concatenate([_hashes(starts, text, _SEED) for starts, text in _blocks(cells)])


def _blocks(cells: pa.ChunkedArray) -> Iterator[tuple[Array, Array]]:
    """The bytes of some cells at a time, and where each cell starts among them."""
    for batch in pa.table([cells], ["cells"]).to_batches(_BLOCK_CELLS):
        block = batch.column(0)
        _, offsets, data = block.buffers()
        starts = np.frombuffer(offsets, np.int32, len(block) + 1, 4 * block.offset)
        yield (
            starts - starts[0],
            np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]].copy(),
        )


def _with_room(array: Array, size: int) -> Array:
    if len(array) >= size:
        return array
    larger = np.empty(len(array) + size, array.dtype)
    larger[: len(array)] = array
    return larger


@compiled()
def _hashes(starts: Array, text: Array, seed: int) -> Array:
    hashes = np.empty(len(starts) - 1, np.int64)
    for cell in range(len(hashes)):
        mixed = seed
        for at in range(np.uint64(starts[cell]), np.uint64(starts[cell + 1])):
            mixed = (mixed ^ text[at]) * 0x100000001B3
        hashes[cell] = (mixed ^ (mixed >> 29)) * 0x3C79AC492BA7B653
    return hashes


@compiled()
def _rehashed(entries: Array, slots: Array) -> Array:
    mask = len(slots) - 1
    for entry in entries:
        slot = (entry >> 32) & mask
        while slots[slot] >= 0:
            slot = (slot + 1) & mask
        slots[slot] = entry
    return slots


@compiled()
def _number(
    starts: Array,
    text: Array,
    hashes: Array,
    slots: Array,
    ends: Array,
    heap: Array,
    count: int,
    positions: Array,
) -> int:
    mask = len(slots) - 1
    for cell in range(len(hashes)):
        # A later cell's slot, a nearer one's end, and a still nearer one's text.
        prefetch(slots, ahead(hashes, cell + LOOKAHEAD) & mask)
        prefetch(ends, max(slots[ahead(hashes, cell) & mask], 0) & _LOW)
        prefetch(heap, ends[max(slots[ahead(hashes, cell - LOOKAHEAD // 2) & mask], 0) & _LOW])
        first, size, slot = starts[cell], starts[cell + 1] - starts[cell], hashes[cell] & mask
        while slots[slot] >= 0:
            known = slots[slot] & _LOW
            if slots[slot] >> 32 == hashes[cell] and ends[known + 1] - ends[known] == size:
                same, begin = 0, ends[known]
                while (
                    same < size and heap[np.uint64(begin + same)] == text[np.uint64(first + same)]
                ):
                    same += 1
                if same == size:
                    break
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            for offset in range(size):
                heap[ends[count] + offset] = text[first + offset]
            slots[slot], ends[count + 1] = hashes[cell] << 32 | count, ends[count] + size
            count += 1
        positions[cell] = slots[slot] & _LOW
    return count
