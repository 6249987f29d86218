"""Putting an earlier version back in service."""

from filelock import FileLock

from data_contracts.errors import UserError
from data_contracts.wording import listed
from flows.home import lock_file
from flows.retraining.decision import DECISION_TAG, REPLACED_TAG, WEIGHTS_TAG
from flows.scoring.models import open_detector
from flows.tracking import Registry, Version


def roll_back(name: str, number: int | None = None) -> int:
    """To version `number`, or the one that the champion replaced. Returns the new champion's."""
    registry = Registry(name)
    with FileLock(lock_file(f"champion-{name}")):
        champion, versions = registry.champion(), {one.number: one for one in registry.versions()}
        if not versions:
            raise UserError(f"{name} has no versions; gadmore retrain makes one")
        if number is None:
            number = int(champion.tags.get(REPLACED_TAG, 0)) if champion else 0
            if number not in versions or was_rolled_back(registry, _weights(versions[number])):
                raise UserError(
                    f"{name} has no earlier champion to return to; give --to one of "
                    f"{listed(versions, 30)}"
                )
        if number not in versions:
            raise UserError(f"{name} has no version {number}; it has {listed(versions, 30)}")
        open_detector(versions[number].uri)  # never put in service what does not load
        if champion and champion.number != number:
            _mark(registry, champion, "rolled back")
        _mark(registry, versions[number], "restored")
        versions[number].make_champion()
    return number


def was_rolled_back(registry: Registry, weights: str) -> bool:
    return registry.tag(_key(weights)) == "rolled back"


def _mark(registry: Registry, version: Version, decision: str) -> None:
    """On the registered model too, which still remembers when the version has been deleted."""
    registry.set_tag(_key(_weights(version)), decision)
    version.annotate({DECISION_TAG: decision})


def _weights(version: Version) -> str:
    return version.tags.get(WEIGHTS_TAG, str(version.number))  # others may register versions too


def _key(weights: str) -> str:
    return f"weights.{weights[:16]}"
