"""A graph's scores and report in the user's `output` folder, and what marks them as stale."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from data_contracts.errors import InvalidDataError, UserError
from data_contracts.locations import locate
from data_contracts.storage.atomic import copy_file
from flows.home import writable_folder
from flows.progress import log
from flows.scoring.folders import STALE, GraphFiles


def result_files(folder: Path, graph: str) -> tuple[Path, Path]:
    """Where the table of scores and the report of the graph with this name lie in `folder`."""
    return folder / f"{graph}.scores.csv", folder / f"{graph}.report.html"


def output_folder(output: Path, graphs: Sequence[GraphFiles]) -> Path:
    """Create `output`, unless a result in it would be read as a part of a table next time."""
    tables = {path for graph in graphs for path in (graph.path, graph.nodes, graph.labels) if path}
    results = [path for graph in graphs for path in result_files(output, graph.name)]
    for table in tables:
        with suppress(OSError, InvalidDataError):  # Scoring its graph reports the cause.
            if locate(table).would_hold(*results):
                raise UserError(
                    f"results in {output} would become parts of {table}; choose another"
                )
    return writable_folder(output, "choose another")


def deliver(graph: str, run_folder: Path, output: Path) -> None:
    """Copy a graph's new results to `output`, in place of any earlier or stale ones."""
    pairs = zip(result_files(run_folder, graph), result_files(output, graph), strict=True)
    for result, copy in pairs:
        copy_file(result, copy)
        _stale_name(copy).unlink(missing_ok=True)


def mark_stale(graphs: Iterable[str], output: Path) -> None:
    """Rename these graphs' earlier results, so that no person or program takes them for current."""
    for path in (path for graph in graphs for path in result_files(output, graph)):
        try:
            path.replace(_stale_name(path))
        except FileNotFoundError:
            continue
        except OSError as error:  # Raising this would hide why the graph failed.
            log.error("Could not mark %s as stale (%s)", path, error.strerror)
        else:
            log.warning("%s is out of date, and its name now ends in %s", path, STALE)


def _stale_name(path: Path) -> Path:
    return path.with_name(path.name + STALE)
