"""What reading a graph did, so that no guess goes unseen."""

from dataclasses import dataclass, field


@dataclass
class Audit:
    read: list[str] = field(default_factory=list)
    inferred: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)

    def lines(self) -> list[tuple[str, str]]:
        """Each note with its heading."""
        return [(name.capitalize(), note) for name, notes in vars(self).items() for note in notes]

    def __str__(self) -> str:
        return "\n".join(f"{heading:<10}{note}" for heading, note in self.lines())

    __repr__ = __str__
