"""The `gadmore` command. Heavy libraries are imported only once the arguments are known good."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from data_contracts.errors import GadmoreError, UserError
from flows.benchmark.plan import ALL_METHODS, DEFAULT_SEEDS, DEFAULT_SUITE, make_plan
from flows.datasets.suites import SUITES
from flows.home import writable_folder
from gadmore_core.methods.registry import METHODS

_USER_MISTAKE, _FAILURE = 2, 1

# torch reads these as it loads. Huge pages save page faults on its large temporaries, and
# threads that stop spinning sooner halve the run time when another process wants the cores.
_TORCH_TUNING = {"THP_MEM_ALLOC_ENABLE": "1", "GOMP_SPINCOUNT": "2000"}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    for name, value in _TORCH_TUNING.items():
        os.environ.setdefault(name, value)
    # Like Ctrl-C, so that the private Prefect server is stopped on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        arguments.command(arguments)
    except GadmoreError as error:
        print(f"gadmore: {error}", file=sys.stderr)
        return _USER_MISTAKE if isinstance(error, UserError) else _FAILURE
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

    summary = "train on a suite's source graphs and evaluate zero-shot on its targets"
    benchmark = commands.add_parser("benchmark", help=summary, description=summary)
    benchmark.set_defaults(command=_benchmark)
    benchmark.add_argument(
        "--suite",
        type=str.lower,
        choices=SUITES,
        default=DEFAULT_SUITE,
        help="demo is generated, quick and offline (default: %(default)s)",
    )
    benchmark.add_argument(
        "--methods",
        default=ALL_METHODS,
        metavar="A,B",
        help=f"any of {', '.join(METHODS)} (default: %(default)s)",
    )
    benchmark.add_argument(
        "--seeds",
        type=int,
        default=DEFAULT_SEEDS,
        metavar="N",
        help="run seeds 0 to N-1 (default: %(default)s)",
    )
    benchmark.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        dest="settings",
        metavar="NAME=VALUE",
        help="change a setting, as in gadmore.training.whole_graphs=true; may be repeated",
    )
    benchmark.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="also write the result tables here"
    )
    return parser


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name.strip(), json.loads(value.lower())
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} must be NAME=VALUE, with a number, true or false as the value"
        ) from None


def _benchmark(arguments: argparse.Namespace) -> None:
    parameters = {name: getattr(arguments, name) for name in ("suite", "methods", "seeds")}
    parameters["settings"] = dict(arguments.settings)
    make_plan(**parameters)
    output = arguments.output and writable_folder(arguments.output, "choose another -o")

    from flows.local_flow import run_flow

    folder = run_flow("flows.benchmark.flow:full_benchmark", **parameters)

    from flows.benchmark.run_folder import SUMMARY_FILE, copy_report
    from flows.reports.terminal import print_markdown
    from flows.tracking import how_to_view

    print_markdown((folder / SUMMARY_FILE).read_text(encoding="utf-8"))
    print(f"\nResults, models and scores: {folder}")
    if output:
        copy_report(folder, output)
        print(f"Result tables: {output}")
    print(how_to_view())
