"""`gadmore benchmark` and `gadmore study`."""

import argparse
from pathlib import Path
from typing import Any

from data_contracts.storage.atomic import copy_file
from flows.benchmark.plan import ALL_METHODS, DEFAULT_SEEDS, make_plan
from flows.benchmark.run_folder import SUMMARY_FILE, MethodsFailedError, report_files
from flows.home import writable_folder
from flows.study.plan import STUDIES, make_study_plan
from gadmore_app.cli._arguments import Commands, add_settings, add_suite, new_command
from gadmore_core.methods.registry import METHODS


def add_benchmark(commands: Commands) -> None:
    summary = "train on a suite's source graphs and evaluate zero-shot on its targets"
    benchmark = new_command(commands, "benchmark", summary, _benchmark)
    benchmark.add_argument(
        "--methods",
        default=ALL_METHODS,
        metavar="A,B",
        help=f"any of {', '.join(METHODS)} (default: %(default)s)",
    )
    _add_shared(benchmark)


def add_study(commands: Commands) -> None:
    summary = "repeat the paper's ablation, sensitivity or curvature study"
    study = new_command(commands, "study", summary, _study)
    study.add_argument("study", type=str.lower, choices=STUDIES)
    _add_shared(study)


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Set GADMORE_DASK_SCHEDULER to an address to spread the work over a cluster."
    suites = "demo is generated, quick and offline; a folder holds your own labelled graphs"
    add_suite(parser, suites, or_folder=True)
    parser.add_argument(
        "--seeds",
        type=int,
        default=DEFAULT_SEEDS,
        metavar="N",
        help="run seeds 0 to N-1 (default: %(default)s)",
    )
    add_settings(parser, "gadmore.training.whole_graphs=true")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="also write the tables and plots here"
    )


def _benchmark(arguments: argparse.Namespace) -> None:
    parameters = _parameters(arguments, "methods")
    make_plan(**parameters)
    _run("flows.benchmark.flow:full_benchmark", parameters, arguments.output)


def _study(arguments: argparse.Namespace) -> None:
    parameters = _parameters(arguments, "study")
    make_study_plan(**parameters)
    _run("flows.study.flow:run_study", parameters, arguments.output)


def _parameters(arguments: argparse.Namespace, own: str) -> dict[str, Any]:
    parameters = {name: getattr(arguments, name) for name in (own, "suite", "seeds")}
    return parameters | {"settings": dict(arguments.settings)}


def _run(entrypoint: str, parameters: dict[str, Any], output: Path | None) -> None:
    output = output and writable_folder(output, "choose another -o")

    from gadmore_app.local_flow import run_flow

    try:
        _show(run_flow(entrypoint, **parameters), output)
    except MethodsFailedError as error:
        if (error.folder / SUMMARY_FILE).exists():
            _show(error.folder, output)
        raise


def _show(folder: Path, output: Path | None) -> None:
    from flows.mlflow_address import how_to_view
    from gadmore_app.terminal import print_markdown

    print_markdown((folder / SUMMARY_FILE).read_text(encoding="utf-8"))
    print(f"\nResults, models and scores: {folder}")
    if output:
        for path in report_files(folder):
            copy_file(path, output / path.name)
        print(f"Tables and plots: {output}")
    print(how_to_view())
