"""`gadmore review`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from data_contracts.errors import UserError
from data_contracts.read_options import ReadOptions
from data_contracts.wording import counted, printable
from flows.home import cases_folder
from gadmore_app.cli._arguments import (
    Commands,
    about_labels,
    add_graph_and_model,
    add_reading,
    labels_given,
    new_command,
    port_number,
    reading_options,
)

if TYPE_CHECKING:
    from gadmore_app.review.desk import Desk


def add_review(commands: Commands) -> None:
    """Add the command and its flags."""
    summary = "investigate the suspicious nodes in your browser, and teach the detector as you go"
    review = new_command(commands, "review", summary, _review)
    add_graph_and_model(review, optional=True)
    review.add_argument(
        "--name",
        help="keep the verdicts under this name (default: with those on an earlier export of the "
        "same data); without a graph, open the cases of the monitor of this name",
    )
    review.add_argument(
        "--labels", type=Path, metavar="FILE", help="add the verdicts in this file to those kept"
    )
    review.add_argument(
        "--port", type=port_number, metavar="N", help="on 127.0.0.1 (default: 8750, if it is free)"
    )
    review.add_argument("--no-browser", action="store_true", help="only print the address")
    add_reading(review)


def _review(arguments: argparse.Namespace) -> None:
    if arguments.graph is None and arguments.name is None:
        raise UserError("give a graph to review, or --name with the name of a monitor")
    if arguments.name is not None:
        cases_folder(arguments.name)  # It refuses a bad name before any work is spent.
    options = ReadOptions(**reading_options(arguments))
    has_flags = any(value for name, value in vars(options).items() if name != "encoding")
    if arguments.graph is None and (arguments.nodes or has_flags):
        raise UserError(
            "a monitor remembers its node table and its reading flags; give them to gadmore "
            "monitor, or give a graph to review"
        )

    from flows.progress import step
    from gadmore_app.review.server import reserve_port, serve

    with reserve_port(arguments.port) as listener:
        desk = _desk_for(arguments, options)
        with step("Preparing the pages"):
            from gadmore_app.review.app import ReviewApp

            app = ReviewApp(desk)
        kept = counted(len(desk.state().ledger.standing), "verdict")
        print(printable(f"Verdicts are kept under the name {desk.source.name}, which has {kept}."))
        print(printable(desk.source.why_this_name))
        serve(app, listener, open_browser=not arguments.no_browser)


def _desk_for(arguments: argparse.Namespace, options: ReadOptions) -> "Desk":
    from flows.progress import step
    from gadmore_app.terminal import print_audit

    with step("Reading"):
        from gadmore_app.review import sources
        from gadmore_app.review.desk import Desk
        from gadmore_core.learning import known_nodes

        labels = labels_given(arguments) if arguments.labels else None
        if arguments.graph is None:
            source = sources.of_monitor(arguments.name, arguments.model)
        else:
            files = (arguments.graph, arguments.nodes)
            source = sources.of_export(*files, options, arguments.model, arguments.name)
    graph = source.graph
    if labels is not None:
        with about_labels(arguments):
            known_nodes(labels, graph.node_ids)  # It refuses the labels of another graph.
    print_audit(graph.audit)

    with step(f"Scoring {counted(graph.num_nodes, graph.records.node_noun)}"):
        examination = source.detector.examine(graph)
    with step("Ordering the queue"):
        return Desk(source, examination, labels)
