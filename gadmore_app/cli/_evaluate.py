"""`gadmore evaluate`."""

import argparse
from pathlib import Path

from data_contracts.errors import InvalidDataError
from gadmore_app.cli._arguments import (
    Commands,
    about_labels,
    add_graph_and_model,
    add_reading,
    labels_given,
    new_command,
    reading_options,
)
from gadmore_app.cli._outputs import check_output, writing

_TABLE, _METRICS_PLOT, _CURVES_PLOT = "evaluation.csv", "metrics.png", "curves.png"
_STORED_TABLE = "evaluation.parquet"


def add_evaluate(commands: Commands) -> None:
    summary = (
        "measure how well the detector finds your own past cases, and what reviewing would gain"
    )
    evaluate = new_command(commands, "evaluate", summary, _evaluate)
    add_graph_and_model(evaluate)
    evaluate.add_argument(
        "--labels",
        type=Path,
        required=True,
        metavar="FILE",
        help="past cases: an id, and 1 for anomalous or 0 for normal",
    )
    evaluate.add_argument(
        "--rest-is-normal",
        action="store_true",
        help="count the nodes without a label as normal (default: leave them out)",
    )
    evaluate.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="also write the table and plots here"
    )
    add_reading(evaluate)


def _evaluate(arguments: argparse.Namespace) -> None:
    folder = arguments.output and arguments.output.expanduser()
    inputs = (arguments.graph, arguments.nodes, arguments.labels, arguments.model)
    for name in (_TABLE, _STORED_TABLE, _METRICS_PLOT, _CURVES_PLOT) if folder else ():
        check_output(folder / name, "-o", (), inputs)

    from flows.progress import step
    from gadmore_app.terminal import print_audit, print_evaluation

    with step("Reading"):
        from gadmore_core.evaluation.cases import cases_in
        from gadmore_core.evaluation.past_cases import (
            Review,
            evaluation_table,
            rankings_of,
            with_learning,
        )
        from gadmore_core.reading import read_graph

        labels = labels_given(arguments)
        if labels["label"].all() and not arguments.rest_is_normal:
            raise InvalidDataError(
                f"{arguments.labels}: it labels no node as normal; add some, or give "
                "--rest-is-normal to count every node without a label as normal"
            )
        graph = read_graph(arguments.graph, arguments.nodes, **reading_options(arguments))
        with about_labels(arguments):
            cases = cases_in(labels, graph.node_ids, rest_is_normal=arguments.rest_is_normal)
    print_audit(graph.audit)

    with step("Scoring"):
        from flows.scoring.models import open_detector

        detector = open_detector(arguments.model)
        examination = detector.examine(graph)
        rankings = rankings_of(examination, cases)
    reviews: list[Review] = []
    if examination.assessment.evidence:  # Only a method that weighs evidence learns.
        with step("Trying out learning"):
            learned, reviews = with_learning(detector.study(graph), cases)
            rankings[1:1] = learned
    table = evaluation_table(rankings, reviews)
    if folder:
        with step("Writing the table and plots"), writing(folder):
            from data_contracts.storage.atomic import write_text
            from data_contracts.storage.tables import EVALUATION
            from gadmore_app.evaluation_plots import plot_curves, plot_metrics

            EVALUATION.write(folder / _STORED_TABLE, table)
            write_text(folder / _TABLE, table.to_csv(index=False, float_format="%.6f"))
            plot_metrics(folder / _METRICS_PLOT, table)
            plot_curves(folder / _CURVES_PLOT, rankings, reviews)

    print_evaluation(table, cases, graph.num_nodes)
    print(f"Table and plots: {folder}" if folder else "Add -o DIR to keep the table, with plots.")
