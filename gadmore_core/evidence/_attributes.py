"""Unusual attributes: a node's own features, whatever its neighbours have."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._profiles import Profiles
from gadmore_core.evidence._vectors import lengths, log_size


def attribute_signals(profiles: Profiles) -> dict[str, Array]:
    """The signals of the kind `attributes`, before calibration. Each is `[num_nodes]`."""
    return {
        "magnitude": log_size(profiles.magnitude),
        "distance_from_centre": log_size(lengths(profiles.components)),
        "rare_values": log_size(profiles.rarity),
        "extreme_value": np.log1p(profiles.peak),
    }
