"""How far out in the tail of its group each of very many values lies."""

import numpy as np
from scipy import special

from data_contracts.graph import Array
from gadmore_core.event_scoring._export import TYPICAL
from gadmore_core.learning import levels

# Counting replaces a sort. Without its last bits, a float still tells apart values 2% apart.
_BITS = 17
_NUM_BINS = 2 ** (31 - _BITS)
_VALUES = (np.arange(_NUM_BINS, dtype=np.uint32) << _BITS).view(np.float32)
_PRIOR_VALUES = 200  # A group with fewer is mostly compared with all the values.
_HIGH, _VERY_HIGH = 1.3, 2.3  # z-scores, which a tenth and a hundredth of the values exceed
_LEAST_SPREAD = 0.2  # between those two, as a logarithm


class Tails:
    """`values` are never negative, and may be NaN. `groups` numbers them from 0."""

    def __init__(self, values: Array, groups: Array | int = 0) -> None:
        self._cells = np.abs(values, dtype=np.float32).view(np.int32)
        self._cells >>= _BITS
        self._cells += np.multiply(groups, _NUM_BINS, dtype=np.int32)
        size = (int(np.max(groups, initial=0)) + 1) * _NUM_BINS
        counts = np.bincount(self._cells, minlength=size).reshape(-1, _NUM_BINS)
        self._used = np.flatnonzero(counts.any(axis=0) & np.isfinite(_VALUES))
        counts = counts[:, self._used].astype(float)
        counts += _PRIOR_VALUES * counts.sum(axis=0) / max(counts.sum(), 1)
        self._below = (counts.cumsum(axis=1) - counts / 2) / counts.sum(axis=1, keepdims=True)

    def steps(self, *, is_high: bool) -> Array:
        """Each value's surprise at one end of the scale, as `levels` stores it.

        It is the z-score that is as rare. Anomalies fill the far tail themselves, and would look
        common there. So beyond a hundredth, the z-score goes on as it grew up to that point.
        """
        table = np.full((len(self._below), _NUM_BINS), TYPICAL)
        way = 1 if is_high else -1
        used = self._used[::way]
        logs = way * np.log(np.maximum(_VALUES[used], 1e-30))
        for row, below in zip(table, self._below if len(used) else (), strict=False):
            z = way * special.ndtri(below[::way])
            high, very_high = np.interp([_HIGH, _VERY_HIGH], z, logs)
            further = _VERY_HIGH + (logs - very_high) / max(very_high - high, _LEAST_SPREAD)
            z = np.where((z > _VERY_HIGH) & is_high, further, z)
            row[used] = levels(np.maximum(z, 0))
        return table.ravel()[self._cells]

    def share_beyond(self, position: int, *, is_high: bool) -> float:
        """The share of its group that lies further out than one value, with half of the ties."""
        group, cell = divmod(int(self._cells[position]), _NUM_BINS)
        below = float(self._below[group, self._used.searchsorted(cell)])
        return 1 - below if is_high else below
