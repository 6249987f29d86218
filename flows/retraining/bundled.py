"""The bundled detector as a version in the registry, where it is the first champion."""

from data_contracts.storage.manifests import file_digest
from flows.datasets.catalogue import SOURCE_SHAPES
from flows.retraining.card import ABOUT, bundled_card
from flows.retraining.decision import BUNDLED_TAG, version_tags, version_with
from flows.retraining.request import EXPERIMENT, REGISTERED_NAMES
from flows.tracking import Registry, Version, log_model, start_run
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from gadmore_core.methods.registry import DEFAULT_METHOD

BUNDLED_SHAPES = frozenset(SOURCE_SHAPES.values())  # of the graphs that it trained on


def has_bundled(registry: Registry) -> bool:
    """Whether weights of this registered model's method ship with the package."""
    return registry.name == REGISTERED_NAMES[DEFAULT_METHOD]


def bundled_version(registry: Registry) -> Version:
    """The version that holds the bundled weights, which is registered if there is none."""
    digest = file_digest(BUNDLED_WEIGHTS)
    if known := version_with(registry, digest):
        return known
    card, tags = bundled_card(), version_tags(digest, DEFAULT_METHOD, BUNDLED_SHAPES)
    with start_run(EXPERIMENT, "register the bundled detector", {"method": DEFAULT_METHOD}) as run:
        run.describe(card)
        uri, about = log_model(run, BUNDLED_WEIGHTS, card), ABOUT.format(method=DEFAULT_METHOD)
        return registry.register(uri, run, tags | {BUNDLED_TAG: "true"}, about, card)
