"""The switches that the authors' release flips for some of the paper's graphs."""

from dataclasses import dataclass

from gadmore_core.settings import Settings


@dataclass(frozen=True, kw_only=True)
class PaperOptions(Settings):
    """Per-graph switches behind the paper's figures. Only the catalogue ever sets them."""

    divide_by_row_sum: bool = False
    add_self_loops: bool = True
