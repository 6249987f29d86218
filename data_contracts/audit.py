"""What reading a graph did, so that no guess goes unseen."""

from collections import Counter
from dataclasses import dataclass, field

_HEADINGS = ("read", "inferred", "merged", "ignored", "unmatched")


@dataclass(frozen=True)
class RowCount:
    """Where the rows below one table's header went. `used` and `left_out` add up to `total`."""

    table: str
    total: int
    used: int
    left_out: Counter[str]  # by a few words that say why, such as "empty"


@dataclass
class Audit:
    """Sentences for the user about what was read, inferred, merged, ignored and unmatched."""

    read: list[str] = field(default_factory=list)
    inferred: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    rows: list[RowCount] = field(default_factory=list)  # `read` says the same in words

    def lines(self) -> list[tuple[str, str]]:
        """Each note with its heading."""
        return [(name.capitalize(), note) for name in _HEADINGS for note in getattr(self, name)]

    def __str__(self) -> str:
        return "\n".join(f"{heading:<10}{note}" for heading, note in self.lines())

    __repr__ = __str__
