"""What the flows and their tasks share: their options, their names, and where they run."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, ParamSpec, Protocol, TypeVar

from prefect import Task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.runtime import flow_run
from prefect.settings import get_current_settings
from prefect.utilities.callables import get_call_parameters

from data_contracts.errors import UnavailableError, UserError
from data_contracts.storage.atomic import write_text
from flows.addresses import without_credentials
from flows.benchmark.run_folder import SUMMARY_FILE
from flows.cluster import SCHEDULER_VARIABLE, check_workers
from flows.mlflow_address import pages_address
from flows.tracking import Run, start_run

# Prefect's own cache pickles results and does not notice a changed file; `flows.cache` does.
UNCACHED: dict[str, Any] = {"cache_policy": NO_CACHE, "persist_result": False}

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Submit(Protocol):
    def __call__(
        self,
        task: Task[_Arguments, _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> Callable[[], _Result]:
        """Returns a function that gives the task's result, or raises its error."""


@contextmanager
def tracked_flow(experiment: str, name: str, tags: dict[str, str]) -> Iterator[Run]:
    """The MLflow run of the flow run that calls this."""
    with start_run(experiment, name, tags | {"prefect.flow_run_id": str(flow_run.id)}) as run:
        yield run


def publish_summary(run: Run, key: str, markdown: str) -> None:
    """In the run's folder, at the top of its page in MLflow, and as a Prefect artifact."""
    write_text(run.folder / SUMMARY_FILE, _with_whole_links(markdown))
    run.log_file(run.folder / SUMMARY_FILE)
    run.describe(markdown)
    linked = f"[This run in MLflow]({run.link()})\n\n{markdown}"
    create_markdown_artifact(_with_whole_links(linked), key=key)


def _with_whole_links(markdown: str) -> str:
    """Make the links of `Run.link` work outside MLflow's pages."""
    return markdown.replace("](#/", f"]({pages_address()}/#/")


@contextmanager
def fan_out() -> Iterator[Submit]:
    """On a Dask cluster, tasks start at once. Without one, each runs when its result is wanted."""
    address = os.environ.get(SCHEDULER_VARIABLE)
    if not address:
        yield partial
        return
    try:
        from prefect_dask.task_runners import DaskTaskRunner
    except ModuleNotFoundError:
        raise UserError("a Dask cluster needs the extra: pip install 'gadmore[dask]'") from None

    with DaskTaskRunner(address=address) as runner:
        try:
            client = runner.client
        except (OSError, ValueError) as error:
            raise UnavailableError(
                f"cannot reach the Dask scheduler at {without_credentials(address)} ({error}); "
                f"check {SCHEDULER_VARIABLE}"
            ) from None
        check_workers(client, get_current_settings().api.url or "")

        def submit(task: Any, /, *args: Any, **kwargs: Any) -> Callable[[], Any]:
            return runner.submit(task, get_call_parameters(task.fn, args, kwargs)).result

        # A worker's senders outlive a flow, and stay with the server that they first met.
        renew_senders = partial(client.run, send_last_reports, on_error="ignore")
        renew_senders()
        try:
            yield submit
        finally:
            with suppress(OSError):
                renew_senders()


def send_last_reports() -> None:
    """Prefect sends events and log lines in the background, and the rest only as Python exits."""
    for sender in (APILogWorker, EventsWorker):
        sender.drain_all(timeout=10)


def run_name(template: str) -> Callable[[], str]:
    """Name a run after its parameters, unless somebody requested it and so has seen its name.

    The form suggests a random name, and nothing tells that from one that was typed.
    """

    def name() -> str:
        context = FlowRunContext.get()
        assert context and context.flow_run
        run = context.flow_run
        if run.deployment_id and not run.auto_scheduled:
            return run.name
        return template.format(**context.parameters or {})

    return name
