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
from flows.retraining.bundled import bundled_version, has_bundled
from flows.retraining.card import ABOUT, Training, model_card
from flows.retraining.decision import (
    CANDIDATE,
    CHAMPION,
    DECISION_TAG,
    LAST_INPUTS_TAG,
    REPLACED_TAG,
    WEIGHTS_TAG,
    Decision,
    decide,
    means_of,
    version_tags,
    version_with,
)
from flows.retraining.rollback import was_rolled_back
from flows.retraining.validation import shape_of, validation_results
from flows.retraining.verdicts import Split, teach
from flows.scoring.folders import GraphFiles
from flows.scoring.models import open_detector
from flows.tasks import UNCACHED, publish_summary
from flows.tracking import Registry, Run, Version, download_model, log_model
from gadmore_core.detector import Detector


@task(task_run_name="preprocess {files.name}", **UNCACHED)
def preprocess_own(
    plan: Plan, files: GraphFiles, options: Mapping[str, Any]
) -> tuple[cache.SourceEntries, str]:
    """The prepared graph and its shape."""
    pinned = cache.pin(files, options)
    graph = pinned.read()
    log.info("%s: %s", files.name, "; ".join(graph.audit.read))
    entry = cache.cached_preparation(pinned, plan.new_method(plan.methods[0]))
    return cache.SourceEntries(entry), shape_of(graph)


@task(task_run_name="learn from the labels", **UNCACHED)
def learn_from_labels(weights: Path, splits: Sequence[Split], run: Run) -> None:
    """The model in `weights` is replaced, here and among the run's artifacts."""
    with gpu_turn():
        teach(weights, splits)
    run.log_file(weights)
    run.log_metrics({"labels/taught": sum(len(split.taught.nodes) for split in splits)})


@task(task_run_name="find the champion", **UNCACHED)
def champion_to_beat(registry: Registry) -> Version | None:
    """While there is no champion, the bundled detector does the scoring, so it gets the alias."""
    if (champion := registry.champion()) or not has_bundled(registry):
        return champion
    version = bundled_version(registry)
    _check_stored(version)
    # The last decision was about another champion, so a run after a kill must not be skipped.
    registry.set_tag(LAST_INPUTS_TAG, "none")
    version.make_champion()
    log.info("The bundled detector is the champion to beat, as version %d", version.number)
    return version


@task(task_run_name="validate the models", **UNCACHED)
def validate_models(
    weights: Path,
    champion: Version | None,
    own: Sequence[GraphFiles | Split],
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
    means = means_of(results)
    decision = decide(means, champion, digest, rolled_back=was_rolled_back(registry, digest))
    card = model_card(training, results, means, decision)
    version = version_with(registry, digest) or registry.register(
        log_model(run, weights, card),
        run,
        version_tags(digest, training.method, training.shapes),
        ABOUT.format(method=training.method),
        card,
    )
    run.set_tag("model_version", f"{version.name} {version.number}")
    if decision.outcome != "unchanged":
        version.annotate({DECISION_TAG: decision.outcome, "decided_in_run": run.id}, card)
    if decision.outcome == "promoted":
        _check_stored(version)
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


def _check_stored(version: Version) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if file_digest(download_model(version.uri, Path(scratch))) != version.tags[WEIGHTS_TAG]:
            raise InvalidDataError(
                f"the stored copy of {version.uri} is damaged; delete that version and run again"
            )
