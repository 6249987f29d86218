"""`gadmore benchmark`."""

import argparse
from pathlib import Path

from flows.benchmark.plan import ALL_METHODS, DEFAULT_SEEDS, DEFAULT_SUITE, make_plan
from flows.cli._arguments import Commands, add_settings
from flows.datasets.suites import SUITES
from flows.home import writable_folder
from gadmore_core.methods.registry import METHODS


def add_benchmark(commands: Commands) -> None:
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
    add_settings(benchmark, "gadmore.training.whole_graphs=true")
    benchmark.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="also write the result tables here"
    )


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
