"""Small pieces of the sentences that users read."""

from collections.abc import Iterable
from typing import SupportsInt

_MAX_QUOTED = 60


def counted(count: SupportsInt, noun: str) -> str:
    return f"{int(count):,} {noun}{'' if int(count) == 1 else 's'}"


def listed(names: Iterable[object], most: int = 12) -> str:
    shown = [str(name) for name in names]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def quoted(cell: object) -> str:
    text = str(cell)
    return repr(text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}...")
