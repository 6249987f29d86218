"""Model files of version 1 as today's, with all that they learned.

Their combiner weighed only links and attributes, and fixed weights added behaviour. Its members
are kept, and the bundled detector's join them for the evidence that they never saw. Events are
scored with the bundled detector's weights.
"""

from collections.abc import Mapping

import numpy as np

from data_contracts.graph import Array
from data_contracts.storage.tensors import TensorFile
from gadmore_core.evidence import INPUTS, TRAITS
from gadmore_core.settings import prefixed, within

# On a graph without events the old members decide alone, so its scores stay as they were.
_SHARE_WITH_EVENTS = 0.2
_NO_WEIGHT, _NO_PRIOR = -50.0, -1e4  # before the softplus and the softmax


def from_version_1(old: TensorFile, bundled: TensorFile) -> TensorFile:
    """`old` is a gadmore-plus model. The inputs and traits that it knows come first in today's."""
    settings, current = old.description["settings"], bundled.description["settings"]
    size = {
        name: max(settings[name], current[name]) for name in ("router.patterns", "router.width")
    }
    scaling = {name: old.arrays[f"router.{name}"] for name in ("trait_mean", "trait_spread")}
    own = [member | scaling for member in _members(old)]
    members = [_padded(member, *size.values()) for member in (*own, *_members(bundled))]

    arrays = prefixed("reconstruction", within("reconstruction", old.arrays))
    arrays |= prefixed("events", within("events", bundled.arrays))
    for number, member in enumerate(members):
        arrays |= prefixed(f"router.members.{number}", member)
    counts = [len(own), len(members) - len(own)]
    shares = np.array([[1, 0], [_SHARE_WITH_EVENTS, 1 - _SHARE_WITH_EVENTS]]) / counts
    arrays["router.shares"] = shares.repeat(counts, axis=1).astype(np.float32)
    # The old members never learned a flag line.
    arrays["router.flag_margins"] = bundled.arrays["router.flag_margins"] * np.array([False, True])
    settings = current | settings | size | {"router.members": len(members)}
    return TensorFile(arrays, old.description | {"settings": settings})


def _members(model: TensorFile) -> list[dict[str, Array]]:
    count = model.description["settings"]["router.members"]
    return [within(f"router.members.{number}", model.arrays) for number in range(count)]


def _padded(member: Mapping[str, Array], patterns: int, width: int) -> dict[str, Array]:
    """A member of this size that gives the same scores, since all that is added has no effect."""
    own_patterns, pieces, own_inputs = member["raw_weights"].shape

    def grown(array: Array, shape: tuple[int, ...], fill: float = 0) -> Array:
        added = [(0, wanted - size) for wanted, size in zip(shape, array.shape, strict=True)]
        return np.pad(array, added, constant_values=fill)

    def by_input(array: Array, *rest: int) -> Array:
        apart = array.reshape(own_patterns, own_inputs, *array.shape[1:])
        return grown(apart, (patterns, len(INPUTS), *rest)).reshape(-1, *rest)

    return {
        "raw_weights": grown(member["raw_weights"], (patterns, pieces, len(INPUTS)), _NO_WEIGHT),
        "trait_mean": grown(member["trait_mean"], (len(TRAITS),)),
        "trait_spread": grown(member["trait_spread"], (len(TRAITS),), 1),
        "hidden.weight": grown(member["hidden.weight"], (width, len(TRAITS))),
        "hidden.bias": grown(member["hidden.bias"], (width,)),
        "prior.weight": grown(member["prior.weight"], (patterns, width)),
        "prior.bias": grown(member["prior.bias"], (patterns,), _NO_PRIOR),
        "trust.weight": by_input(member["trust.weight"], width),
        "trust.bias": by_input(member["trust.bias"]),
    }
