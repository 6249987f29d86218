"""Flags that several commands share."""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from data_contracts.errors import InvalidDataError
from data_contracts.read_options import ReadOptions, flag_of
from flows.benchmark.plan import DEFAULT_SUITE
from flows.datasets.suites import SUITES

if TYPE_CHECKING:
    import pandas as pd

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def new_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(command=run)
    return parser


def add_suite(parser: argparse.ArgumentParser, text: str, *, or_folder: bool = False) -> None:
    """Add `--suite` to `parser`, with the help `text`. With `or_folder`, it also takes a path."""
    parser.add_argument(
        "--suite",
        type=_suite_or_folder if or_folder else str.lower,
        choices=None if or_folder else SUITES,
        default=DEFAULT_SUITE,
        metavar="|".join([*SUITES, "FOLDER"] if or_folder else SUITES),
        help=f"{text} (default: %(default)s)",
    )


def add_graph_and_model(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "graph",
        nargs="?" if optional else None,
        type=Path,
        metavar="GRAPH_OR_EDGES",
        help="an edge table (CSV, TSV, JSON lines, an edge list, any of these gzipped, Parquet, "
        "Excel, zip, SQLite or DuckDB; a folder of parts, or their pattern in quotes; - for "
        "standard input), such a table of entities with --entity and --link, or a graph file "
        "(.mat, .npz, .mtx, .pt, .pt.zip or .graphml)",
    )
    parser.add_argument(
        "--nodes",
        type=Path,
        metavar="FILE",
        help="a table with a row for each node; bank.db/accounts is one within a database",
    )
    parser.add_argument(
        "--model",
        metavar="PATH|URI",
        help="a model file, or an MLflow runs:/ or models:/ URI (default: the bundled detector)",
    )


def _suite_or_folder(text: str) -> str:
    """A suite's exact name comes first, then a folder, and then a name in another letter case."""
    if text and text not in SUITES and Path(text).is_dir():
        return str(Path(text).resolve())
    return text.lower() if text.lower() in SUITES else text


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading tables", "These are inferred unless you give them.")
    for option in fields(ReadOptions):
        details = dict(option.metadata)
        if option.default is False:
            details |= {"action": "store_true"}
        elif option.default == ():
            details |= {"action": "extend", "type": _comma_separated, "default": []}
        else:
            details |= {"type": str.lower if "choices" in details else str}
            details |= {"default": option.default}
        group.add_argument(flag_of(option.name), **details)


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {option.name: getattr(arguments, option.name) for option in fields(ReadOptions)}


def labels_given(arguments: argparse.Namespace) -> "pd.DataFrame":
    """The table that `--labels` names."""
    from gadmore_core.reading import read_labels

    return read_labels(
        arguments.labels, encoding=arguments.encoding, date_order=arguments.date_order
    )


@contextmanager
def about_labels(arguments: argparse.Namespace, option: str = "labels") -> Iterator[None]:
    """Name the file of labels in any complaint about them."""
    try:
        yield
    except InvalidDataError as error:
        raise InvalidDataError(f"{getattr(arguments, option)}: {error}") from error


def _comma_separated(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part]


def add_settings(parser: argparse.ArgumentParser, example: str) -> None:
    parser.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        dest="settings",
        metavar="NAME=VALUE",
        help=f"change a setting, as in {example}; may be repeated",
    )


def natural_number(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"{text!r} must be a whole number, 0 or more")
    return int(text)


def port_number(text: str) -> int:
    if not 0 < natural_number(text) <= 65535:
        raise argparse.ArgumentTypeError(f"{text} is not a port")
    return int(text)


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name.strip(), json.loads(value.lower())
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} must be NAME=VALUE, with a number, true or false as the value"
        ) from None
