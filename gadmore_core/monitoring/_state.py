"""What a monitor remembers between runs, besides its rows and its cases."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from data_contracts.read_options import ReadOptions
from gadmore_core.settings import Settings, bounded


@dataclass(frozen=True, kw_only=True)
class MonitorSettings(Settings):
    """What the user has said. A later run keeps whatever it is not told again."""

    window: int = bounded(90, 1, 36_500)  # days of history that new rows are scored with
    budget: float = bounded(0.1, 0.0, 100.0)  # alerts a day, as a percentage of the nodes
    nodes: str | None = None  # the node table's absolute path
    model: str | None = None  # where the kept model came from; None for the bundled one
    options: Mapping[str, Any] = field(default_factory=dict)  # the reading flags that were given

    @property
    def reading(self) -> ReadOptions:
        """The reading flags, checked."""
        return ReadOptions(**self.options)

    def told(self, changes: Mapping[str, Any], *, forget: bool = False) -> Self:
        """With these changes. None changes nothing, and new reading flags join the old ones.

        With `forget`, the changes are made to the defaults.
        """
        if forget:
            return type(self)().told(changes)
        given = {name: value for name, value in changes.items() if value is not None}
        given["options"] = {**self.options, **given.get("options", {})}
        return replace(self, **given)


@dataclass(frozen=True, kw_only=True)
class State:
    """What the last run left."""

    settings: MonitorSettings = field(default_factory=MonitorSettings)
    snapshot: str | None = None  # the folder with its rows, node table and model
    as_of: str | None = None  # the time of the latest event, if events have dates
    columns: list[str] = field(default_factory=list)  # those of the last file
    held: list[str] = field(default_factory=list)  # flagged nodes that the budget had no room for

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        """The inverse of `stored`."""
        return cls(**{**stored, "settings": MonitorSettings(**stored.get("settings", {}))})

    def stored(self) -> dict[str, Any]:
        """As values that JSON can hold."""
        return asdict(self)
