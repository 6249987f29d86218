"""One MLflow run."""

import json
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import pandas as pd
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param
from mlflow.utils.mlflow_tags import (
    MLFLOW_DATASET_CONTEXT,
    MLFLOW_PARENT_RUN_ID,
    MLFLOW_RUN_NOTE,
    MLFLOW_SOURCE_NAME,
    MLFLOW_SOURCE_TYPE,
)

from data_contracts.errors import GadmoreError, UnavailableError
from flows.addresses import is_web_address
from flows.code_version import code_version
from flows.home import home, room_at_home
from flows.reports.markdown import as_text
from flows.tracking._abandoned import (
    OWNER_TAG,
    AbandonedError,
    check_owner,
    end_abandoned_runs,
    ownership,
)
from flows.tracking._store import ask, open_experiment

_MAX_DIGEST_LENGTH = 36
_MAX_NOTE_LENGTH = 8000
_MAX_CAUSE_LENGTH = 1000


class GraphUse(NamedTuple):
    """A graph that a run used, as MLflow records it."""

    name: str
    digest: str
    origin: str | None  # a web address or a path, unless this code generated it
    context: str  # what it was used for


@dataclass(frozen=True)
class Run:
    """A small record, so that it can be handed to a task."""

    experiment_id: str
    id: str
    tags: Mapping[str, str]  # those that it started with, which its children inherit

    @property
    def folder(self) -> Path:
        """For its files in the home."""
        return home() / "runs" / self.id

    def link(self, file: Path | None = None) -> str:
        """Its address within MLflow's pages, or that of a file that it has logged."""
        page = f"#/experiments/{self.experiment_id}/runs/{self.id}"
        return f"{page}/artifacts/{quote(_servable_name(file))}" if file else page

    def child(self, name: str, tags: Mapping[str, str]) -> AbstractContextManager["Run"]:
        return _running(
            self.experiment_id, name, {**self.tags, **tags, MLFLOW_PARENT_RUN_ID: self.id}
        )

    def check_wanted(self) -> None:
        """Dask cannot stop a task that has begun, so long work asks if its flow lives."""
        check_owner(self.tags[OWNER_TAG])

    def log_params(self, values: Mapping[str, Any]) -> None:
        params = [Param(name, str(values[name])) for name in values]
        ask(lambda store: store.log_batch(self.id, params=params))

    def log_metrics(self, values: Mapping[str, float], step: int = 0) -> None:
        self.log_curves((name, step, value) for name, value in values.items())

    def log_curves(self, points: Iterable[tuple[str, int, float]]) -> None:
        """Each point is a metric's name, a step and a value."""
        now = round(time.time() * 1000)
        metrics = [Metric(name, float(value), now, int(step)) for name, step, value in points]
        ask(lambda store: store.log_batch(self.id, metrics=metrics))

    def log_graphs(self, *graphs: GraphUse) -> None:
        ask(lambda store: store.log_inputs(self.id, [_as_input(*graph) for graph in graphs]))

    def log_file(self, path: Path, folder: str | None = None) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            if (name := _servable_name(path)) != path.name:
                path = Path(shutil.copy(path, Path(scratch, name)))
            ask(lambda store: store.log_artifact(self.id, str(path), folder))

    def log_table(self, name: str, table: pd.DataFrame) -> None:
        """In the one form that the UI shows as a table to sort."""
        ask(lambda store: store.log_table(self.id, table, f"{name}.json"))

    def set_tag(self, name: str, value: str) -> None:
        ask(lambda store: store.set_tag(self.id, name, value))

    def rename(self, name: str) -> None:
        ask(lambda store: store.update_run(self.id, name=name))

    def describe(self, markdown: str) -> None:
        """Set the text at the top of the run's page."""
        sections = for_the_page(markdown).split("\n\n**")
        while len(text := "\n\n**".join(sections)) > _MAX_NOTE_LENGTH and len(sections) > 2:
            del sections[-2]  # the last holds the notes, and the artifacts hold everything
        self.set_tag(MLFLOW_RUN_NOTE, text[:_MAX_NOTE_LENGTH])


def _servable_name(path: Path) -> str:
    """MLflow cannot serve a file with # or % in its name, so each of those becomes _."""
    return re.sub("[#%]", "_", path.name)


def _as_input(name: str, digest: str, origin: str | None, context: str) -> DatasetInput:
    kind, source = "code", json.dumps({"tags": {}})
    if origin:
        kind, key = ("http", "url") if is_web_address(origin) else ("local", "uri")
        source = json.dumps({key: origin})
    dataset = Dataset(name, digest[:_MAX_DIGEST_LENGTH], kind, source)
    return DatasetInput(dataset, [InputTag(MLFLOW_DATASET_CONTEXT, context)])


def for_the_page(markdown: str) -> str:
    """MLflow's pages put no space between a table's cells."""
    return re.sub(r"(?<=[^-:]) \|", "&emsp;|", markdown)


@contextmanager
def start_run(experiment: str, name: str, tags: Mapping[str, str]) -> Iterator[Run]:
    """A parent run, tagged with the code that makes it."""
    with room_at_home():
        experiment_id = open_experiment(experiment)
        end_abandoned_runs()
        code = {f"code.{part}": version for part, version in code_version().items()}
        source = {MLFLOW_SOURCE_NAME: experiment, MLFLOW_SOURCE_TYPE: "JOB"}
        with (
            ownership() as owner,
            _running(experiment_id, name, {**tags, **code, **source, OWNER_TAG: owner}) as run,
        ):
            yield run


@contextmanager
def _running(experiment_id: str, name: str, tags: dict[str, str]) -> Iterator[Run]:
    """A run that ends as finished, failed or killed, according to how the block ends."""
    run_id = ask(
        lambda store: store.create_run(experiment_id, tags=tags, run_name=name)
    ).info.run_id
    run = Run(experiment_id, run_id, tags)
    try:
        yield run
    except BaseException as error:
        failed = isinstance(error, Exception) and not isinstance(error, AbandonedError)
        status = "FAILED" if failed else "KILLED"
        with suppress(UnavailableError):  # which must not hide the first error
            ask(lambda store: store.set_terminated(run_id, status))
            if failed:
                _record_failure(run, error)
        raise
    ask(lambda store: store.set_terminated(run_id, "FINISHED"))


def _record_failure(run: Run, error: BaseException) -> None:
    """Put the cause at the top of the run's page, above any summary that is there."""
    cause = str(error) if isinstance(error, GadmoreError) else f"{type(error).__name__}: {error}"
    summary = ask(lambda store: store.get_run(run.id)).data.tags.get(MLFLOW_RUN_NOTE, "")
    run.describe(f"**Failed**: {as_text(cause[:_MAX_CAUSE_LENGTH])}\n\n{summary}")
