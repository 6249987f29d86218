"""Parse the arguments, run a command, and turn its errors into an exit status."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import metadata

from data_contracts.errors import GadmoreError, UserError
from data_contracts.wording import listed, printable
from gadmore_app.cli._benchmark import add_benchmark, add_study
from gadmore_app.cli._evaluate import add_evaluate
from gadmore_app.cli._monitor import add_monitor
from gadmore_app.cli._review import add_review
from gadmore_app.cli._score import add_score
from gadmore_app.cli._service import add_retrain, add_rollback, add_up
from gadmore_app.cli._train import add_train
from gadmore_app.proxies import bypass_proxy_on_loopback

_USER_MISTAKE, _FAILURE = 2, 1


def run_command(argv: Sequence[str] | None) -> int:
    """Run the command that `argv` names, and return its exit status."""
    parser = _parser()
    arguments, unknown = parser.parse_known_args(argv)
    if unknown:
        # The shell turns a pattern without quotes into a list of files.
        are_files = all(os.path.isfile(one) for one in unknown)  # noqa: PTH113 (it never raises)
        advice = "; to read several files as one table, give their folder or a pattern in quotes"
        parser.error(f"unrecognized arguments: {listed(unknown, 5)}{advice * are_files}")
    bypass_proxy_on_loopback()
    # Like Ctrl-C, so that the private Prefect server is stopped on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # an id may be beyond the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments.command(arguments)
    except GadmoreError as error:
        print(f"gadmore: {printable(str(error))}", file=sys.stderr)
        return _USER_MISTAKE if isinstance(error, UserError) else _FAILURE
    except MemoryError:
        print("gadmore: the input is too large for this machine's memory", file=sys.stderr)
        return _USER_MISTAKE
    except BrokenPipeError:  # as after `| head`; without this, Python fails again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _FAILURE
    except KeyboardInterrupt:
        print("gadmore: interrupted", file=sys.stderr)
        return _FAILURE
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gadmore", description="Zero-shot graph anomaly detection."
    )
    parser.add_argument("--version", action="version", version=metadata.version("gadmore"))
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    service = (add_up, add_retrain, add_rollback)
    own_data = (add_score, add_review, add_monitor, add_evaluate, add_train)
    for add_command in (*own_data, add_benchmark, add_study, *service):
        add_command(commands)
    return parser
