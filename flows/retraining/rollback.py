"""Putting an earlier version back in service."""

from filelock import FileLock

from data_contracts.errors import UserError
from data_contracts.wording import listed
from flows.home import lock_file
from flows.retraining.bundled import bundled_version, has_bundled
from flows.retraining.card import with_decision
from flows.retraining.decision import BUNDLED_TAG, DECISION_TAG, REPLACED_TAG, WEIGHTS_TAG
from flows.retraining.request import BUNDLED
from flows.scoring.models import open_detector
from flows.tracking import Registry, Version


def roll_back(name: str, to: int | str | None = None) -> int:
    """Move the alias to a version's number, to `BUNDLED`, or else to the previous champion.

    Returns the number of the new champion.
    """
    registry = Registry(name)
    with FileLock(lock_file(f"champion-{name}")):
        champion = registry.champion()
        version = _previous(registry, champion) if to is None else _find(registry, to)
        if version is None:
            missing = "earlier champion to return to" if to is None else f"version {to}"
            raise UserError(f"{name} has no {missing}; {_advice(registry)}")
        open_detector(version.uri)  # never put in service what does not load
        if champion and champion.number != version.number:
            _mark(registry, champion, "rolled back", f"version {version.number} took its place")
        _mark(registry, version, "restored", "a rollback made it the champion")
        version.make_champion()
    return version.number


def was_rolled_back(registry: Registry, weights: str) -> bool:
    """Whether the weights with this digest were taken out of service, and not restored since."""
    return registry.tag(_key(weights)) == "rolled back"


def _previous(registry: Registry, champion: Version | None) -> Version | None:
    """A champion that replaced no version took over the scoring from the bundled detector."""
    if champion is None or BUNDLED_TAG in champion.tags:
        return None
    replaced = champion.tags.get(REPLACED_TAG)
    version = _find(registry, int(replaced) if replaced else BUNDLED)
    if version is None or version.number == champion.number:
        return None
    return None if was_rolled_back(registry, _weights(version)) else version


def _find(registry: Registry, wanted: int | str) -> Version | None:
    if wanted == BUNDLED and has_bundled(registry):
        return bundled_version(registry)
    return next((one for one in registry.versions() if one.number == wanted), None)


def _advice(registry: Registry) -> str:
    choices = [str(version.number) for version in registry.versions()]
    if has_bundled(registry):
        choices.insert(0, BUNDLED)
    return f"give --to one of {listed(choices, 30)}" if choices else "gadmore retrain makes one"


def _mark(registry: Registry, version: Version, decision: str, reason: str) -> None:
    """On the registered model too, which still remembers when the version has been deleted."""
    registry.set_tag(_key(_weights(version)), decision)
    card = with_decision(version.card, f"{decision.capitalize()}: {reason}.")
    version.annotate({DECISION_TAG: decision}, card)


def _weights(version: Version) -> str:
    return version.tags.get(WEIGHTS_TAG, str(version.number))  # others may register versions too


def _key(weights: str) -> str:
    return f"weights.{weights[:16]}"
