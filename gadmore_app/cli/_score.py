"""`gadmore score`."""

import argparse
from pathlib import Path

from data_contracts.errors import InvalidDataError
from data_contracts.storage.ranking import RANKING_EXTENSIONS, check_ranking_fits, write_ranking
from gadmore_app.cli._arguments import (
    Commands,
    add_reading,
    natural_number,
    new_command,
    reading_options,
)
from gadmore_app.cli._outputs import check_output, writing


def add_score(commands: Commands) -> None:
    summary = "rank the nodes of your own graph, most suspicious first, and say why"
    score = new_command(commands, "score", summary, _score)
    score.add_argument(
        "graph",
        type=Path,
        metavar="GRAPH_OR_EDGES",
        help="an edge table (CSV, TSV, JSON lines, an edge list, any of these gzipped, Parquet or "
        "Excel), or a graph file (.mat, .npz, .mtx, .pt, .pt.zip or .graphml)",
    )
    for flag, text in {
        "--nodes": "a table with a row for each node",
        "--labels": "reviewed nodes to learn from: an id, and 1 for anomalous or 0 for normal",
    }.items():
        score.add_argument(flag, type=Path, metavar="FILE", help=text)
    score.add_argument(
        "--model",
        metavar="PATH|URI",
        help="a model file, or an MLflow runs:/ or models:/ URI (default: the bundled detector)",
    )
    score.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=f"write every node's row here: {', '.join(RANKING_EXTENSIONS)}",
    )
    score.add_argument(
        "--report", type=Path, metavar="FILE.html", help="write a self-contained page of the cases"
    )
    score.add_argument(
        "--top",
        type=natural_number,
        metavar="N",
        help="flag the first N nodes (default: those more than 4 mean absolute deviations above "
        "the median score)",
    )
    add_reading(score)


def _score(arguments: argparse.Namespace) -> None:
    output, report = arguments.output, arguments.report
    inputs = (arguments.graph, arguments.nodes, arguments.labels, arguments.model)
    if output:
        check_output(output, "-o", RANKING_EXTENSIONS, inputs)
    if report:
        check_output(report, "--report", (".html", ".htm"), inputs)

    from flows.progress import step
    from gadmore_app.terminal import print_audit, print_top_rows

    with step("Reading"):
        from gadmore_core.reading import read_graph, read_labels

        labels = arguments.labels and read_labels(arguments.labels, encoding=arguments.encoding)
        graph = read_graph(arguments.graph, arguments.nodes, **reading_options(arguments))
    if output:
        check_ranking_fits(output, graph.num_nodes)
    if labels is not None:
        graph.audit.read.append(
            f"{arguments.labels.name}: {labels['label'].sum():,} reviewed as anomalous and "
            f"{(labels['label'] == 0).sum():,} as normal"
        )
    print_audit(graph.audit)

    with step("Scoring"):
        from flows.scoring.models import open_detector

        detector = open_detector(arguments.model)
        if labels is not None:
            try:
                detector = detector.adapt(graph, labels)
            except InvalidDataError as error:
                raise InvalidDataError(f"{arguments.labels}: {error}") from error
        scores = detector.score(graph, top=arguments.top)
    if output:
        with step("Writing the scores"), writing(output):
            write_ranking(output, scores)
    if report:
        with step("Writing the report"), writing(report):
            from gadmore_core.findings.report import write_report

            write_report(report, graph, scores, arguments.graph.name)

    print_top_rows(scores)
    print(f"Scores: {output}" if output else "Add -o scores.csv to keep every row.")
    print(f"Report: {report}" if report else "Add --report report.html to see the cases.")
