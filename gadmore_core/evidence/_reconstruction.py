"""GAD-MoRE's reconstruction error, the one signal that needs trained weights."""

from data_contracts.graph import Array
from gadmore_core.evidence._signals import calibrated, value_in_units
from gadmore_core.evidence._vectors import log_size

RECONSTRUCTION_SIGNAL = "reconstruction_error"


def reconstruction_signal(errors: Array) -> tuple[Array, Array]:
    """The errors calibrated, and as multiples of their median."""
    if len(errors) == 0:  # No two nodes with attributes are linked.
        return errors, errors
    sizes = log_size(errors)
    return calibrated(RECONSTRUCTION_SIGNAL, sizes), value_in_units(RECONSTRUCTION_SIGNAL, sizes)
