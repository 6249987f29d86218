"""What a method reports while it trains."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias


class Epoch(NamedTuple):
    number: int  # counted from 1
    total: int
    figures: dict[str, float]


EpochListener: TypeAlias = Callable[[Epoch], None]
