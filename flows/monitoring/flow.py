"""The Prefect flow behind `gadmore/monitor`."""

from typing import Annotated

from prefect import flow
from pydantic import Field

from data_contracts.errors import UserError
from flows.forms import JsonObject, OptionalText, Text
from flows.home import cases_folder, home, writable_folder
from flows.monitoring import tasks
from flows.progress import log
from flows.scoring.folders import absolute, checked_options
from flows.scoring.models import MLFLOW_SCHEMES
from flows.tasks import run_name, tracked_flow
from gadmore_core.monitoring import Request

EXPERIMENT = "gadmore-monitor"
INBOX = "inbox"  # the folder in the home that is watched by default, and that monitor's name


@flow(name="gadmore", flow_run_name=run_name("monitor {name}"), persist_result=False)
def monitor_folder(
    folder: OptionalText = None,
    name: Text = INBOX,
    nodes: OptionalText = None,
    model: OptionalText = None,
    labels: OptionalText = None,
    output: OptionalText = None,
    window: Annotated[int, Field(ge=1)] | None = None,
    budget: Annotated[float, Field(ge=0, le=100)] | None = None,
    options: JsonObject = None,
) -> int:
    """Take in the new files in a folder, and log the alerts that are new.

    As with `gadmore monitor`, the name remembers the node table, model, window, budget and options.

    Args:
        folder: Where the exports arrive, as an absolute path. The default is inbox in the home.
        name: Under which the history, cases and verdicts are kept.
        nodes: A table with a row for each node.
        model: An MLflow URI or a model file. The default is the bundled detector.
        labels: A file of verdicts to import.
        output: A folder that also receives each run's alerts, in a file of their own.
        window: The days of history that new rows are scored with. The default is 90.
        budget: The percentage of the nodes that a day may alert. The default is 0.1.
        options: How to read tables, such as {"source": "payer"}.

    Returns:
        The number of alerts.
    """
    store = cases_folder(name)
    if (folder is None) != (store.name == INBOX):
        raise UserError(
            f"give both folder and name; the name {INBOX} is for that folder in the home"
        )
    watched = absolute(folder, "folder") if folder else writable_folder(home() / INBOX, "name one")
    if not (folder or any(watched.iterdir()) or store.exists()):
        log.info("There is nothing to watch in %s", watched)
        return 0
    copies = writable_folder(absolute(output, "output"), "choose another") if output else None
    if model and not model.startswith(MLFLOW_SCHEMES):
        model = str(absolute(model, "model"))
    changes = {
        "nodes": str(absolute(nodes, "nodes")) if nodes else None,
        "model": model or None,
        "window": window,
        "budget": budget,
        "options": checked_options(options),
    }
    verdicts = absolute(labels, "labels") if labels else None

    with tracked_flow(EXPERIMENT, f"monitor {store.name}", {"monitor": store.name}) as run:
        request = Request(folder=watched, changes=changes, labels=verdicts, passed_over=[home()])
        return tasks.deliver(store, tasks.take_in_files(store, request, run), copies, run)
