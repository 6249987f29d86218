"""From a method's scores to what an analyst reads: flags, rings and reasons."""

from gadmore_core.findings._flags import flag_line
from gadmore_core.findings._table import findings_table

__all__ = ["findings_table", "flag_line"]
