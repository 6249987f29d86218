"""Flags that several commands share."""

import argparse
import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeAlias

from data_contracts.read_options import DATE_ORDERS, DECIMAL_MARKS, ReadOptions
from flows.benchmark.plan import DEFAULT_SUITE
from flows.datasets.suites import SUITES

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_COLUMNS = {
    "--source": "the edge table's column of senders; its number from 1 if there is no header",
    "--target": "the edge table's column of receivers",
    "--node-id": "the node table's column of ids",
    "--amount": "the edge table's column of amounts or weights",
    "--time": "the edge table's column of times",
    "--peer-group": "judge each node against those with the same value in this node column",
}
_COLUMN_LISTS = {
    "--exclude": "leave these columns out",
    "--include": "use these columns, though they look like ids or labels",
}
_SWITCHES = {
    "--directed": "each edge runs from its source to its target, and none are merged",
    "--undirected": "the order of an edge's ends means nothing",
    "--bipartite": "sources and targets are different things, even if they have the same id",
    "--no-header": "the edge table's first row is an edge",
}


def new_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(command=run)
    return parser


def add_suite(parser: argparse.ArgumentParser, text: str) -> None:
    parser.add_argument(
        "--suite",
        type=str.lower,
        choices=SUITES,
        default=DEFAULT_SUITE,
        help=f"{text} (default: %(default)s)",
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading tables", "These are inferred unless you give them.")
    for flag, text in _COLUMNS.items():
        group.add_argument(flag, metavar="COLUMN", help=text)
    for flag, text in _COLUMN_LISTS.items():
        group.add_argument(flag, metavar="A,B", action="append", default=[], help=text)
    for flag, text in _SWITCHES.items():
        group.add_argument(flag, action="store_true", help=text)
    group.add_argument("--sheet", metavar="NAME", help="the workbook's sheet of edges")
    group.add_argument("--nodes-sheet", metavar="NAME", help="its sheet of nodes")
    group.add_argument("--encoding", default="utf-8", help="of text files (default: %(default)s)")
    group.add_argument(
        "--decimal", choices=DECIMAL_MARKS, metavar="MARK", help="a point or a comma"
    )
    group.add_argument("--date-order", choices=DATE_ORDERS, type=str.lower, help="for 01/02/2024")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = {field.name: getattr(arguments, field.name) for field in fields(ReadOptions)}
    for name in ("exclude", "include"):
        options[name] = [part.strip() for text in options[name] for part in text.split(",") if part]
    return options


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


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name.strip(), json.loads(value.lower())
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} must be NAME=VALUE, with a number, true or false as the value"
        ) from None
