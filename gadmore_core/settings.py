"""Settings as frozen records whose fields declare their own ranges."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, TypeVar

from data_contracts.errors import InvalidSettingError

Number = TypeVar("Number", int, float)


def bounded(default: Number, low: Number, high: Number) -> Number:
    """A field that must lie from `low` to `high`, and be whole if its default is."""
    return field(default=default, metadata={"bounds": (low, high)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    def __post_init__(self) -> None:
        for setting in fields(self):
            if "bounds" not in setting.metadata:
                continue
            low, high = setting.metadata["bounds"]
            value = getattr(self, setting.name)
            whole = isinstance(setting.default, int)
            if not isinstance(value, int if whole else int | float) or not low <= value <= high:
                raise InvalidSettingError(
                    f"{setting.name} must be a {'whole ' * whole}number from {low} to {high}, "
                    f"not {value!r}"
                )

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)
