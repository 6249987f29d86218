"""Settings as frozen records whose fields declare their own ranges."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypeVar

from data_contracts.errors import InvalidSettingError

Number = TypeVar("Number", int, float)


def bounded(default: Number, low: Number, high: Number) -> Number:
    """A field that must lie from `low` to `high`, and be whole if its default is."""
    return field(default=default, metadata={"bounds": (low, high)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Fields are bounded numbers, booleans, or other `Settings`, reached by dotted names."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if "bounds" in setting.metadata:
                low, high = setting.metadata["bounds"]
                whole = isinstance(setting.default, int)
                expected = f"a {'whole ' * whole}number from {low} to {high}"
                is_number = type(value) is int or (not whole and isinstance(value, float))
                valid = is_number and low <= value <= high
            elif isinstance(setting.default, bool):
                expected, valid = "true or false", isinstance(value, bool)
            else:
                continue
            if not valid:
                raise InvalidSettingError(f"{setting.name} must be {expected}, not {value!r}")

    def flat(self) -> dict[str, Any]:
        """Every value by its dotted name."""
        values: dict[str, Any] = {}
        for setting in fields(self):
            value = getattr(self, setting.name)
            if isinstance(value, Settings):
                values |= prefixed(setting.name, value.flat())
            else:
                values[setting.name] = value
        return values

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """A copy with some values, given by dotted name, replaced."""
        known = self.flat()
        for name in changes.keys() - known.keys():
            raise InvalidSettingError(f"there is no setting {name}; choose from {', '.join(known)}")
        groups = {name.partition(".")[0] for name in changes if "." in name}
        return replace(
            self,
            **{name: value for name, value in changes.items() if "." not in name},
            **{group: getattr(self, group).updated(within(group, changes)) for group in groups},
        )


def within(group: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values whose dotted names start with `group`, without that prefix."""
    prefix = f"{group}."
    return {name[len(prefix) :]: value for name, value in values.items() if name.startswith(prefix)}


def prefixed(group: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `within`."""
    return {f"{group}.{name}": value for name, value in values.items()}
