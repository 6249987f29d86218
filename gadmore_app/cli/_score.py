"""`gadmore score`."""

import argparse
from pathlib import Path

from data_contracts.errors import InvalidDataError, UserError
from data_contracts.storage.ranking import (
    EVIDENCE,
    RANKING_EXTENSIONS,
    check_ranking_fits,
    write_ranking,
)
from gadmore_app.cli._arguments import (
    Commands,
    add_graph_and_model,
    add_reading,
    natural_number,
    new_command,
    reading_options,
)
from gadmore_app.cli._outputs import check_output, writing


def add_score(commands: Commands) -> None:
    summary = "rank the nodes of your own graph, most suspicious first, and say why"
    score = new_command(commands, "score", summary, _score)
    add_graph_and_model(score)
    score.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="reviewed nodes to learn from: an id, and 1 for anomalous or 0 for normal",
    )
    score.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=f"write every node's row here: {', '.join(RANKING_EXTENSIONS)}",
    )
    score.add_argument(
        "--evidence",
        type=Path,
        metavar="FILE",
        help="write every signal's surprise for every node here, in the same formats",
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
    output, evidence, report = arguments.output, arguments.evidence, arguments.report
    inputs = (arguments.graph, arguments.nodes, arguments.labels, arguments.model)
    if output:
        check_output(output, "-o", RANKING_EXTENSIONS, inputs)
    if evidence:
        check_output(evidence, "--evidence", RANKING_EXTENSIONS, inputs)
        if output and output.resolve() == evidence.resolve():
            raise UserError(f"-o and --evidence both name {output}; give each a file of its own")
    if report:
        check_output(report, "--report", (".html", ".htm"), inputs)

    from flows.progress import step
    from gadmore_app.terminal import print_audit, print_top_rows

    with step("Reading"):
        from gadmore_core.reading import read_graph, read_labels

        labels = arguments.labels and read_labels(arguments.labels, encoding=arguments.encoding)
        graph = read_graph(arguments.graph, arguments.nodes, **reading_options(arguments))
    for path in filter(None, (output, evidence)):
        check_ranking_fits(path, graph.num_nodes)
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
        examination = detector.examine(graph)
        scores = examination.scores(arguments.top)
    if evidence:
        with step("Writing the evidence"), writing(evidence):
            write_ranking(evidence, examination.evidence(), EVIDENCE)
    del examination, detector  # The report needs their memory.
    if output:
        with step("Writing the scores"), writing(output):
            write_ranking(output, scores)
    if report:
        with step("Writing the report"), writing(report):
            from gadmore_core.findings.report import write_report

            write_report(report, graph, scores, arguments.graph.name)

    print_top_rows(scores)
    print(f"Scores: {output}" if output else "Add -o scores.csv to keep every row.")
    if evidence:
        print(f"Evidence: {evidence}")
    print(f"Report: {report}" if report else "Add --report report.html to see the cases.")
