"""Small pieces of the sentences that users read."""

import re
from collections.abc import Iterable
from typing import SupportsInt

_MAX_QUOTED = 60
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def counted(count: SupportsInt, noun: str) -> str:
    """A count with its noun, as in `1 ring` or `2,000 rings`."""
    return f"{int(count):,} {noun}{'' if int(count) == 1 else 's'}"


def listed(names: Iterable[object], most: int = 12) -> str:
    """The first `most` names with commas between, and how many more there are."""
    shown = [str(name) for name in names]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def quoted(cell: object) -> str:
    """A user's cell in quotes, cut short if it is long."""
    text = str(cell)
    return repr(text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}...")


def printable(text: str) -> str:
    """With control characters spelled out, so that a file's text cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)
