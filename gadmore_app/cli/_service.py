"""`gadmore up`, `gadmore retrain` and `gadmore rollback`."""

import argparse
import signal
from pathlib import Path

from data_contracts.errors import UserError
from flows.retraining.request import BUNDLED, REGISTERED_NAMES, make_retraining_plan
from gadmore_app.cli._arguments import (
    Commands,
    add_reading,
    add_settings,
    add_suite,
    natural_number,
    new_command,
    port_number,
    reading_options,
)
from gadmore_core.methods.registry import DEFAULT_METHOD


def add_up(commands: Commands) -> None:
    summary = "run Prefect, a worker, the deployments and MLflow on 127.0.0.1, until Ctrl-C"
    up = new_command(commands, "up", summary, _up)
    for flag, port in (("--prefect-port", 4200), ("--mlflow-port", 5000)):
        up.add_argument(
            flag, type=port_number, default=port, metavar="PORT", help="(default: %(default)s)"
        )
    up.add_argument(
        "--deployments", type=Path, metavar="FILE", help="your own copy of prefect.yaml"
    )
    up.add_argument(
        "--limit",
        type=_positive,
        default=3,
        metavar="N",
        help="how many flows may run at once (default: %(default)s)",
    )


def add_retrain(commands: Commands) -> None:
    summary = "train and register a detector, and make it the champion unless it is worse"
    retrain = new_command(commands, "retrain", summary, _retrain)
    retrain.add_argument(
        "--method",
        type=str.lower,
        choices=REGISTERED_NAMES,
        default=DEFAULT_METHOD,
        help="the second is registered as gadmore-paper (default: %(default)s)",
    )
    add_suite(retrain, "whose source graphs to train on")
    for purpose, what in (("training", "further"), ("validation", "labelled")):
        text = f"a {what} graph, or a folder of them (default: graphs/{purpose} in the home)"
        retrain.add_argument(f"--{purpose}", type=Path, metavar="PATH", help=text)
    retrain.add_argument(
        "--monitor",
        action="append",
        dest="monitors",
        metavar="NAME",
        help="learn from this monitor's verdicts too; may be repeated",
    )
    retrain.add_argument("--seed", type=natural_number, default=0, help="(default: %(default)s)")
    add_settings(retrain, "num_tasks=2000")
    retrain.add_argument("--force", action="store_true", help="even if nothing has changed")
    add_reading(retrain)


def add_rollback(commands: Commands) -> None:
    summary = "make the previous champion the champion again"
    rollback = new_command(commands, "rollback", summary, _rollback)
    rollback.add_argument(
        "--name",
        choices=REGISTERED_NAMES.values(),
        default=REGISTERED_NAMES[DEFAULT_METHOD],
        help="the registered model (default: %(default)s)",
    )
    rollback.add_argument(
        "--to",
        type=_version,
        metavar="VERSION",
        help=f"another version's number, or {BUNDLED} for the detector that ships with gadmore",
    )


def _up(arguments: argparse.Namespace) -> None:
    from gadmore_app.service.up import DEPLOYMENTS, Service, serve

    deployments = (arguments.deployments or DEPLOYMENTS).resolve()
    if not deployments.is_file():
        raise UserError(f"there is no file {deployments}")
    # Also when started in the background, where SIGINT is ignored, and when its terminal closes.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    serve(Service(arguments.prefect_port, arguments.mlflow_port, deployments, arguments.limit))


def _retrain(arguments: argparse.Namespace) -> None:
    request = {
        "method": arguments.method,
        "suite": arguments.suite,
        "settings": dict(arguments.settings),
    }
    make_retraining_plan(**request)
    folders = {name: getattr(arguments, name) for name in ("training", "validation")}

    from flows.mlflow_address import how_to_view
    from gadmore_app.local_flow import run_flow

    decision = run_flow(
        "flows.retraining.flow:retrain",
        **request,
        **{name: str(folder.resolve()) for name, folder in folders.items() if folder},
        seed=arguments.seed,
        options=reading_options(arguments),
        force=arguments.force,
        monitors=arguments.monitors,
    )
    print(f"{decision}\n{how_to_view()}")


def _rollback(arguments: argparse.Namespace) -> None:
    from flows.retraining.rollback import roll_back

    number = roll_back(arguments.name, arguments.to)
    print(f"The champion of {arguments.name} is now version {number}.")


def _positive(text: str) -> int:
    if natural_number(text) == 0:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def _version(text: str) -> int | str:
    if text.lower() == BUNDLED:
        return BUNDLED
    if not text.isdigit():
        raise argparse.ArgumentTypeError(f"{text!r} must be a version's number, or {BUNDLED}")
    return _positive(text)
