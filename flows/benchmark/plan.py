"""A request for a benchmark, checked before any work starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from data_contracts.errors import InvalidSettingError
from flows.datasets.catalogue import Dataset
from flows.datasets.suites import Suite, find_suite
from gadmore_core.methods.registry import (
    DEFAULT_METHOD,
    METHODS,
    check_method_name,
    create_method,
    trained_as,
)
from gadmore_core.settings import within

if TYPE_CHECKING:
    from gadmore_core.methods.interface import Method

DEFAULT_SUITE = "paper"
ALL_METHODS = "all"
DEFAULT_SEEDS = 5
MAX_SEEDS = 1000


@dataclass(frozen=True)
class Plan:
    suite: str  # a name, or a folder's absolute path
    contents: Suite
    methods: tuple[str, ...]
    seeds: tuple[int, ...]
    changes: dict[str, Any]  # to default settings, as method.dotted.name
    # In a study, `methods` names these: the paper's model with further changes.
    variants: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def datasets(self) -> tuple[Dataset, ...]:
        return self.contents.datasets

    @property
    def title(self) -> str:
        """The suite's name, or the last part of its folder's path."""
        return PurePath(self.suite).name

    def is_bundled(self, name: str, seed: int) -> bool:
        """Whether the bundled weights stand in for training the method `name` with `seed`."""
        if not (self.contents.takes_bundled and seed == 0 and trained_as(name) == DEFAULT_METHOD):
            return False
        method = self.new_method(name)
        return method.settings == method.default_settings

    def needs_sources(self, name: str, seed: int) -> bool:
        """Whether the method `name` trains on the source graphs for `seed`."""
        return self.new_method(name).needs_sources and not self.is_bundled(name, seed)

    def new_method(self, name: str) -> "Method[Any]":
        if name in self.variants:
            return create_method("gadmore", within("gadmore", self.changes) | self.variants[name])
        return create_method(name, within(trained_as(name), self.changes))


def make_plan(
    suite: str, methods: str | Sequence[str], seeds: int, settings: Mapping[str, Any]
) -> Plan:
    """Check a request, whose arguments are those of the flow `full_benchmark`."""
    contents = find_suite(suite)
    if not 1 <= seeds <= MAX_SEEDS:
        raise InvalidSettingError(f"seeds is a count from 1 to {MAX_SEEDS}, not {seeds}")
    names = _method_names(methods)
    owners = tuple(dict.fromkeys(map(trained_as, names)))
    for setting in settings:
        if not setting.startswith(tuple(f"{name}." for name in owners)):
            raise InvalidSettingError(
                f"the setting {setting} must start with one of the run's methods "
                f"({', '.join(owners)}), as in gadmore.training.epochs"
            )
    given = {**contents.settings, **settings}
    changes = {name: value for name, value in given.items() if name.partition(".")[0] in owners}
    plan = Plan(suite, contents, names, tuple(range(seeds)), changes)
    for name in {setting.partition(".")[0] for setting in settings}:
        plan.new_method(name)  # refuses an unknown setting or a bad value
    return plan


def _method_names(methods: str | Sequence[str]) -> tuple[str, ...]:
    listed = methods.split(",") if isinstance(methods, str) else methods
    names = tuple(dict.fromkeys(name.strip().lower() for name in listed if name.strip()))
    if names == (ALL_METHODS,):
        return tuple(METHODS)
    for name in names or ("",):
        check_method_name(name)
    return names
