"""What a method reports while it trains."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias


class Epoch(NamedTuple):
    """One step of training, with the figures to log for it."""

    number: int  # counted from 1
    total: int
    figures: dict[str, float]


EpochListener: TypeAlias = Callable[[Epoch], None]
