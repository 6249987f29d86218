"""Retraining's own stages as Prefect tasks."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from prefect import task

from data_contracts.errors import InvalidDataError, UnavailableError, UserError
from data_contracts.storage.manifests import file_digest
from flows import cache
from flows.benchmark.plan import Plan
from flows.gpu import gpu_turn
from flows.progress import log
from flows.reports.plots import plot_validation
from flows.reports.tables import by_metric_name
from flows.retraining.card import ABOUT, Training, model_card
from flows.retraining.decision import (
    CANDIDATE,
    CHAMPION,
    DECISION_TAG,
    REPLACED_TAG,
    TRAINED_ON_TAG,
    WEIGHTS_TAG,
    Decision,
    decide,
    means_of,
)
from flows.retraining.rollback import was_rolled_back
from flows.retraining.validation import shape_of, validation_results
from flows.scoring.folders import GraphFiles
from flows.scoring.models import open_detector
from flows.tasks import UNCACHED, publish_summary
from flows.tracking import Registry, Run, Version, download_model, log_model
from gadmore_core.detector import Detector

_MAX_TAGGED_SHAPES = 400  # a tag holds 8,000 characters


@task(task_run_name="preprocess {files.name}", **UNCACHED)
def preprocess_own(
    plan: Plan, files: GraphFiles, options: Mapping[str, Any]
) -> tuple[cache.SourceEntries, str]:
    """The prepared graph and its shape."""
    digests, graph = files.digests(), files.read(options)
    if files.digests() != digests:
        raise InvalidDataError(f"{files.path} changed while it was read; run again")
    log.info("%s: %s", files.name, "; ".join(graph.audit.read))
    origin = {"sha256": digests, "options": options}
    entry = cache.cached_own_preparation(graph, origin, plan.new_method(plan.methods[0]))
    return cache.SourceEntries(entry), shape_of(graph)


@task(task_run_name="validate the models", **UNCACHED)
def validate_models(
    weights: Path,
    champion: Version | None,
    own: Sequence[GraphFiles],
    options: Mapping[str, Any],
    run: Run,
) -> pd.DataFrame:
    """The champion is scored afresh, since the graphs or the code may have changed."""
    with gpu_turn():
        detectors = {CANDIDATE: Detector.load(weights)}
        if champion:
            detectors[CHAMPION] = _open_champion(champion)
        results = validation_results(detectors, own, options)
    run.log_metrics(by_metric_name(means_of(results)))
    run.log_table("validation", results)
    plot_validation(run.folder / "validation.png", results)
    run.log_file(run.folder / "validation.png")
    return results


@task(**UNCACHED)
def register(
    registry: Registry,
    champion: Version | None,
    weights: Path,
    training: Training,
    results: pd.DataFrame,
    run: Run,
) -> Decision:
    """Each step can be repeated, and the alias moves last, so a kill at any point loses nothing."""
    digest = file_digest(weights)
    known = next((one for one in registry.versions() if one.tags.get(WEIGHTS_TAG) == digest), None)
    means = means_of(results)
    decision = decide(means, champion, digest, rolled_back=was_rolled_back(registry, digest))
    card = model_card(training, results, means, decision)
    shapes = " ".join(sorted(training.shapes)[:_MAX_TAGGED_SHAPES])
    version = known or registry.register(
        log_model(run, weights, card),
        run,
        {WEIGHTS_TAG: digest, "method": training.method, TRAINED_ON_TAG: shapes},
        ABOUT.format(method=training.method),
        card,
    )
    run.set_tag("model_version", f"{version.name} {version.number}")
    if decision.outcome != "unchanged":
        version.annotate({DECISION_TAG: decision.outcome, "decided_in_run": run.id}, card)
    if decision.outcome == "promoted":
        _check_stored(version, digest)
        version.annotate({REPLACED_TAG: str(champion.number)} if champion else {})
        version.make_champion()
    publish_summary(run, "retraining", card)
    log.info("Registered as version %d of %s", version.number, version.name)
    return decision


def _open_champion(champion: Version) -> Detector:
    try:
        return open_detector(champion.uri)
    except UnavailableError:
        raise
    except UserError as error:
        raise UserError(f"{error}; gadmore rollback --to VERSION replaces the champion") from error


def _check_stored(version: Version, digest: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if file_digest(download_model(version.uri, Path(scratch))) != digest:
            raise InvalidDataError(
                f"the stored copy of {version.uri} is damaged; delete that version and run again"
            )
