"""Putting an earlier version back in service."""

from datetime import UTC, datetime

from filelock import FileLock

from data_contracts.errors import UserError
from data_contracts.wording import listed
from flows.home import lock_file
from flows.retraining.decision import REPLACED_TAG, ROLLED_BACK_TAG
from flows.scoring.models import open_detector
from flows.tracking import Registry


def roll_back(name: str, number: int | None = None) -> tuple[int, int]:
    """To version `number`, or the one that the champion replaced. Returns the old and the new."""
    registry = Registry(name)
    with FileLock(lock_file(f"champion-{name}")):
        champion, versions = registry.champion(), {one.number: one for one in registry.versions()}
        if champion is None:
            raise UserError(f"{name} has no champion; gadmore retrain makes one")
        if number is None and REPLACED_TAG not in champion.tags:
            raise UserError(
                f"version {champion.number} of {name} replaced no other; name a version with --to"
            )
        number = int(champion.tags[REPLACED_TAG]) if number is None else number
        if number not in versions:
            raise UserError(f"{name} has no version {number}; it has {listed(versions, 30)}")
        if number != champion.number:
            open_detector(versions[number].uri)  # never put in service what does not load
            champion.annotate({ROLLED_BACK_TAG: datetime.now(UTC).isoformat(timespec="seconds")})
            versions[number].make_champion()
    return champion.number, number
