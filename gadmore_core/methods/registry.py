"""Every method by name. A module is imported only when its method is used."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from data_contracts.errors import InvalidSettingError

if TYPE_CHECKING:
    from gadmore_core.methods.interface import Method

DEFAULT_METHOD = "gadmore-plus"
METHODS = {
    "gadmore": "gadmore_core.methods.gadmore:GadMore",
    "gadmore-plus": "gadmore_core.methods.gadmore_plus:GadMorePlus",
}


def check_method_name(name: str) -> None:
    if name not in METHODS:
        raise InvalidSettingError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")


def create_method(name: str, changes: Mapping[str, Any] | None = None) -> "Method[Any]":
    """An untrained method, with `changes` applied to its default settings."""
    check_method_name(name)
    return resolve_name(METHODS[name])(changes)
