"""A request for retraining, checked before any work starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from data_contracts.errors import InvalidSettingError
from flows.benchmark.plan import Plan, make_plan
from flows.datasets.suites import SUITES
from flows.home import home
from gadmore_core.methods.registry import DEFAULT_METHOD
from gadmore_core.settings import prefixed

EXPERIMENT = "gadmore-retrain"
REGISTERED_NAMES = {DEFAULT_METHOD: "gadmore", "gadmore": "gadmore-paper"}
BUNDLED = "bundled"  # `rollback --to` takes this in place of a version's number.


def make_retraining_plan(method: str, suite: str, settings: Mapping[str, Any]) -> Plan:
    if method not in REGISTERED_NAMES:
        raise InvalidSettingError(f"method must be {' or '.join(REGISTERED_NAMES)}, not {method!r}")
    if suite not in SUITES:  # A folder's graphs would be targets, which retraining never reads.
        raise InvalidSettingError(f"there is no suite {suite!r}; choose from {', '.join(SUITES)}")
    return make_plan(suite, method, 1, prefixed(method, settings))


def default_folder(purpose: str) -> Path:
    """Where a user puts graphs for `training` or for `validation`."""
    folder = home() / "graphs" / purpose
    folder.mkdir(parents=True, exist_ok=True)
    return folder
