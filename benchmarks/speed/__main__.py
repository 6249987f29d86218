"""Run the chosen sections, and end with the goals that they measured."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path
from time import perf_counter

from benchmarks import speed
from benchmarks.speed._bench import Bench
from benchmarks.speed._report import reporting_failure
from gadmore_app.own_process import configure_process

_SECTIONS = (
    "machine",
    "start-up",
    "scale",
    "million",
    "stages",
    "peers",
    "paper",
    "interfaces",
    "shapes",
    "payments",
    "training",
)


def main() -> None:
    arguments = _arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    if arguments.quick:
        print("A quick run: the graphs are smaller than the titles say, so quote nothing from it.")
    with tempfile.TemporaryDirectory(prefix="gadmore-speed-") as scratch:
        bench = Bench(Path(scratch), arguments.output, arguments.quick, arguments.ten_million)
        _use_private_home(bench.home)
        configure_process()  # Every process started from here inherits its variables.
        try:
            for name in arguments.sections or _SECTIONS:
                print(f"\n## {name.capitalize()}", flush=True)
                start = perf_counter()
                with reporting_failure(name):
                    import_module(f"{speed.__name__}.{name.replace('-', '_')}").report(bench)
                print(f"\nThis section took {perf_counter() - start:.0f} s.", flush=True)
        finally:
            bench.goals.print()


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed",
        description=speed.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(_SECTIONS)} (default: all)"
    )
    parser.add_argument("--ten-million", action="store_true", help="add that size to `scale`")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to check that it runs")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("build/speed"),
        metavar="DIR",
        help="the folder for the scaling plot (default: %(default)s)",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(_SECTIONS):
        parser.error(f"no section {', '.join(unknown)}; choose from {', '.join(_SECTIONS)}")
    return arguments


def _use_private_home(home: Path) -> None:
    """The user's own servers, runs and registry must never see a benchmark."""
    for name in list(os.environ):
        if name.startswith(("PREFECT_", "MLFLOW_")):
            del os.environ[name]
    os.environ.update(GADMORE_HOME=str(home), PREFECT_HOME=str(home / "prefect"))


if __name__ == "__main__":
    main()
