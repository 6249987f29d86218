"""The Prefect flow behind `gadmore/retrain`."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from filelock import FileLock
from prefect import flow, get_run_logger
from pydantic import Field, WithJsonSchema

from data_contracts.errors import InvalidSettingError
from flows import cache
from flows.benchmark import tasks as shared
from flows.benchmark.plan import DEFAULT_SUITE, Plan
from flows.benchmark.records import Trial, ValidGraph
from flows.benchmark.runner import source_graph
from flows.datasets.suites import SUITES
from flows.forms import JsonObject, OptionalText, Text, one_of
from flows.home import lock_file
from flows.progress import log
from flows.retraining import tasks
from flows.retraining.bundled import BUNDLED_SHAPES, has_bundled
from flows.retraining.card import Training
from flows.retraining.decision import LAST_INPUTS_TAG, TRAINED_ON_TAG, Decision
from flows.retraining.request import (
    EXPERIMENT,
    REGISTERED_NAMES,
    default_folder,
    make_retraining_plan,
)
from flows.retraining.validation import shape_of, why_unfit
from flows.retraining.verdicts import Split, existing_monitor, split_of, split_of_monitor
from flows.scoring.folders import GraphFiles, absolute, checked_options, graphs_at
from flows.tasks import publish_summary, run_name, tracked_flow
from flows.tracking import GraphUse, Registry, Run, Version
from gadmore_core.methods.registry import DEFAULT_METHOD


@dataclass(frozen=True)
class _Inputs:
    plan: Plan
    seed: int
    sources: Sequence[ValidGraph]
    training: Sequence[GraphFiles]
    validation: Sequence[GraphFiles]
    options: Mapping[str, Any]
    monitors: Sequence[str]


@flow(name="gadmore", flow_run_name=run_name("retrain {method}"), persist_result=False)
def retrain(
    method: Annotated[str, WithJsonSchema(one_of(REGISTERED_NAMES))] = DEFAULT_METHOD,
    suite: Annotated[str, WithJsonSchema(one_of(SUITES))] = DEFAULT_SUITE,
    training: OptionalText = None,
    validation: OptionalText = None,
    seed: Annotated[int, Field(ge=0)] = 0,
    settings: JsonObject = None,
    options: JsonObject = None,
    force: bool = False,
    monitors: list[Text] | None = None,
) -> Decision:
    """Train a detector, register it, and make it the champion unless it is worse.

    Args:
        method: gadmore-plus, registered as gadmore, or gadmore, registered as gadmore-paper.
        suite: The suite whose source graphs to train on. paper downloads four graphs and takes
            minutes. demo is offline and takes seconds.
        training: A further graph, or a folder of them, with any labels to learn from. The default
            is graphs/training in the home.
        validation: A labelled graph or a folder of them. The default is graphs/validation in
            the home.
        seed: The seed of the training.
        settings: Changes to the method's defaults, such as {"num_tasks": 2000}.
        options: How to read tables, such as {"source": "payer"}.
        force: Go on even if neither data nor settings have changed, as after an upgrade.
        monitors: The names of monitors whose verdicts to learn from too.
    """
    plan = make_retraining_plan(method, suite, settings or {})
    if monitors and method != DEFAULT_METHOD:
        raise InvalidSettingError(f"only {DEFAULT_METHOD} can learn from a monitor's verdicts")
    names = sorted({existing_monitor(name).folder.name for name in monitors or ()})
    registry = Registry(REGISTERED_NAMES[method])
    with tracked_flow(
        EXPERIMENT, f"retrain {registry.name}", {"suite": suite, "method": method}
    ) as run:
        folders = {"training": training, "validation": validation}
        own, labelled = (_graphs_for(purpose, given) for purpose, given in folders.items())
        sources = [source_graph(one, run) for one in plan.datasets if one.role == "source"]
        inputs = _Inputs(plan, seed, sources, own, labelled, checked_options(options), names)
        decision = _retrain(inputs, registry, run, force)
        run.set_tag("decision", decision.outcome)
        run.rename(f"retrain {registry.name}: {decision.outcome}")
        get_run_logger().info("%s", decision)
    return decision


def _retrain(inputs: _Inputs, registry: Registry, run: Run, force: bool) -> Decision:
    digest = _digest(inputs, run)
    champion = registry.champion()
    if not force and champion and registry.tag(LAST_INPUTS_TAG) == digest:
        decision = Decision("skipped", "neither the data nor the settings have changed")
        publish_summary(run, "retraining", f"**{decision}**\n")
        return decision

    plan, [method] = inputs.plan, inputs.plan.methods
    entries = [shared.preprocess(plan, method, one, run).as_source for one in inputs.sources]
    shapes = {shape_of(source.pinned.read()) for source in inputs.sources}
    # By content, so that renaming or copying a file does not change the model.
    distinct = {(*one.digests(), *_labels_digest(one)): one for one in inputs.training}
    training_graphs = [files for _, files in sorted(distinct.items())]
    for _, files in sorted({tuple(one.digests()): one for one in training_graphs}.items()):
        entry, shape = tasks.preprocess_own(plan, files, inputs.options)
        entries.append(entry)
        shapes.add(shape)
    seen = shapes | _champions_shapes(registry, champion)
    left_out = {}
    for files in inputs.validation:
        if why := why_unfit(files, inputs.options, seen):
            log.warning("Leaving %s out of validation, as %s", files.name, why)
            left_out[files.name] = why

    learns = method == DEFAULT_METHOD
    splits = [
        split for one in training_graphs if learns and (split := split_of(one, inputs.options))
    ]
    splits += filter(None, map(split_of_monitor, inputs.monitors))

    shared.train(plan, Trial(method, inputs.seed, run, run.folder), entries)
    weights = run.folder / cache.MODEL_FILE
    if splits:
        tasks.learn_from_labels(weights, splits, run)
    taught = {split.name: len(split.taught.nodes) for split in splits}
    names = [one.dataset.name for one in inputs.sources] + [one.name for one in inputs.training]
    training = Training(method, inputs.seed, plan.changes, names, shapes, left_out, taught)
    judges: list[GraphFiles | Split] = [
        *splits,
        *(files for files in inputs.validation if files.name not in left_out),
    ]
    with FileLock(lock_file(f"champion-{registry.name}")):
        champion = tasks.champion_to_beat(registry)  # it may have changed during the training
        results = tasks.validate_models(weights, champion, judges, inputs.options, run)
        decision = tasks.register(registry, champion, weights, training, results, run)
        registry.set_tag(LAST_INPUTS_TAG, digest)
    return decision


def _champions_shapes(registry: Registry, champion: Version | None) -> set[str]:
    """The shapes of the graphs that the model to beat has trained on."""
    if champion:
        return set(champion.tags.get(TRAINED_ON_TAG, "").split())
    return set(BUNDLED_SHAPES if has_bundled(registry) else ())


def _graphs_for(purpose: str, folder: str | None) -> list[GraphFiles]:
    return graphs_at(absolute(folder, purpose) if folder else default_folder(purpose))


def _digest(inputs: _Inputs, run: Run) -> str:
    """Of the data and the settings, which it also records as the run's inputs."""
    contents: dict[str, list[str]] = {"training": [], "validation": []}
    for purpose, graphs in (("training", inputs.training), ("validation", inputs.validation)):
        for files in graphs:
            contents[purpose].append(_sha256([files.digests(), _labels_digest(files)]))
            run.log_graphs(GraphUse(files.name, contents[purpose][-1], str(files.path), purpose))
    for name in inputs.monitors:
        monitor = existing_monitor(name)
        digest = _sha256([monitor.state().snapshot, monitor.verdicts.standing().to_json()])
        contents["training"].append(digest)
        run.log_graphs(GraphUse(f"the monitor {name}", digest, str(monitor.folder), "training"))
    return _sha256(
        {
            "settings": inputs.plan.new_method(inputs.plan.methods[0]).settings.flat(),
            "seed": inputs.seed,
            "options": inputs.options,
            "sources": [source.digest for source in inputs.sources],
            **{purpose: sorted(set(digests)) for purpose, digests in contents.items()},
        }
    )


def _labels_digest(files: GraphFiles) -> list[str]:
    return [files.labels_digest()] if files.labels else []


def _sha256(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
