"""`gadmore monitor`."""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

from data_contracts.errors import UserError
from data_contracts.storage.ranking import (
    ALERTS,
    CASES,
    RANKING_EXTENSIONS,
    VERDICTS,
    write_ranking,
)
from data_contracts.wording import counted, printable
from flows.home import cases_folder, home
from gadmore_app.cli._arguments import (
    Commands,
    add_reading,
    natural_number,
    new_command,
    reading_options,
)
from gadmore_app.cli._outputs import check_output, writing

if TYPE_CHECKING:
    from gadmore_core.monitoring import Monitor, Outcome

_SHOWN = 20  # alerts, if a file has them all


def add_monitor(commands: Commands) -> None:
    """Add the command and its flags."""
    summary = "take in the new files in a folder, and give only the alerts that are new"
    monitor = new_command(commands, "monitor", summary, _monitor)
    monitor.add_argument("folder", type=Path, metavar="FOLDER", help="where the exports arrive")
    monitor.add_argument(
        "--name", required=True, help="under which the history, cases and verdicts are kept"
    )
    for flags, text in (
        (("-o", "--output"), f"write this run's alerts here: {', '.join(RANKING_EXTENSIONS)}"),
        (("--labels",), "verdicts to import: an id, 1 or 0, and optionally a date"),
        (("--export-labels",), "write all standing verdicts here, as a file of labels"),
        (("--export-cases",), "write every alerted node here, with its case and its status"),
    ):
        monitor.add_argument(*flags, type=Path, metavar="FILE", help=text)
    kept = monitor.add_argument_group(
        "remembered settings", "These and the reading flags hold for the name's later runs too."
    )
    kept.add_argument("--nodes", type=Path, metavar="FILE", help="a table with a row for each node")
    kept.add_argument(
        "--model",
        metavar="PATH|URI",
        help="a model file, or an MLflow runs:/ or models:/ URI (default: the bundled detector)",
    )
    kept.add_argument(
        "--window",
        type=natural_number,
        metavar="DAYS",
        help="how much history new rows are scored with (default: 90)",
    )
    kept.add_argument(
        "--budget",
        type=float,
        metavar="PERCENT",
        help="the share of the nodes that a day may alert, strong alerts aside (default: 0.1)",
    )
    kept.add_argument(
        "--forget", action="store_true", help="return all that is not given now to its default"
    )
    add_reading(monitor)


def _monitor(arguments: argparse.Namespace) -> None:
    asked_at, folder = time.time(), cases_folder(arguments.name)
    outputs = _checked_outputs(arguments)

    from flows.progress import step
    from gadmore_app.terminal import print_alerts

    with step("Taking in the new files"):
        from gadmore_core.monitoring import Monitor, check_not_watched

        for path in outputs:
            check_not_watched(path, arguments.folder)
        monitor = Monitor(folder)
        outcome = _take_in(monitor, arguments, outputs)
    _print_outcome(outcome)

    with monitor.delivery(arguments.output, asked_at) as alerts:
        if arguments.output:
            with writing(arguments.output):
                write_ranking(arguments.output, alerts, ALERTS)
        else:
            print_alerts(alerts)
            sys.stdout.flush()
    if arguments.output:
        print_alerts(alerts.head(_SHOWN))
    cases = counted(alerts["case_id"].nunique(), "case")
    where = f": {arguments.output}" if arguments.output else "."
    print(f"{counted(len(alerts), 'alert')} in {cases}{where}")
    if outcome.held:
        print(f"Waiting for room in the budget: {counted(outcome.held, 'flagged node')}.")
    if path := arguments.export_labels:
        with writing(path):
            write_ranking(path, monitor.verdicts.standing(), VERDICTS)
        print(f"Verdicts: {path}")
    if path := arguments.export_cases:
        with writing(path):
            write_ranking(path, monitor.cases.members().drop(columns="strength"), CASES)
        print(f"Cases: {path}")


def _checked_outputs(arguments: argparse.Namespace) -> list[Path]:
    named = {
        "-o": arguments.output,
        "--export-labels": arguments.export_labels,
        "--export-cases": arguments.export_cases,
    }
    outputs = {flag: path for flag, path in named.items() if path}
    for flag, path in outputs.items():
        inputs = (arguments.nodes, arguments.labels, arguments.model)
        check_output(path, flag, RANKING_EXTENSIONS, inputs)
    if len({path.resolve() for path in outputs.values()}) < len(outputs):
        raise UserError(f"give each of {' and '.join(outputs)} a file of its own")
    return list(outputs.values())


def _take_in(monitor: "Monitor", arguments: argparse.Namespace, outputs: list[Path]) -> "Outcome":
    from flows.scoring.folders import checked_options
    from flows.scoring.models import model_file
    from gadmore_core.monitoring import Request, take_in

    changes = {
        "window": arguments.window,
        "budget": arguments.budget,
        "nodes": arguments.nodes and str(arguments.nodes.expanduser().absolute()),
        "model": arguments.model,
        "options": checked_options(reading_options(arguments)),
    }
    for path in outputs:
        check_output(path, "output", (), [monitor.state().settings.nodes])
    with tempfile.TemporaryDirectory() as scratch:
        request = Request(
            folder=arguments.folder,
            changes=changes,
            forget=arguments.forget,
            model=model_file(arguments.model, Path(scratch)) if arguments.model else None,
            labels=arguments.labels,
            passed_over=[home(), *outputs],
        )
        return take_in(monitor, request)


def _print_outcome(outcome: "Outcome") -> None:
    from gadmore_app.terminal import print_audit

    if outcome.audit and outcome.files:
        print_audit(outcome.audit)
    for line in outcome.problems():
        print(f"gadmore: warning: {printable(line)}", file=sys.stderr)
    print(printable(str(outcome)), end="\n\n")
