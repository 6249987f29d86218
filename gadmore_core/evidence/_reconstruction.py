"""GAD-MoRE's reconstruction error, the one signal that needs trained weights."""

from data_contracts.graph import Array
from gadmore_core.evidence._signals import calibrated
from gadmore_core.evidence._vectors import log_size

RECONSTRUCTION_SIGNAL = "reconstruction_error"


def reconstruction_signal(errors: Array) -> Array:
    """The errors, calibrated. There are none if no two nodes with attributes are linked."""
    return calibrated(RECONSTRUCTION_SIGNAL, log_size(errors)) if len(errors) else errors
