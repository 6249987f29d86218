"""`gadmore score`."""

import argparse
from itertools import combinations
from pathlib import Path

from data_contracts.errors import UserError
from data_contracts.storage.ranking import (
    EVIDENCE,
    RANKING_EXTENSIONS,
    check_ranking_fits,
    write_ranking,
)
from gadmore_app.cli._arguments import (
    Commands,
    about_labels,
    add_graph_and_model,
    add_reading,
    labels_given,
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
        help="reviewed nodes to learn from: an id, 1 for anomalous or 0 for normal, and "
        "optionally a date",
    )
    score.add_argument(
        "--save-model",
        type=Path,
        metavar="FILE",
        help="keep what --labels taught in a model file, to score later exports with --model",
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
        help="flag the first N nodes (default: those with a score that is rare for innocent ones)",
    )
    add_reading(score)


def _score(arguments: argparse.Namespace) -> None:
    output, evidence, report = arguments.output, arguments.evidence, arguments.report
    model = arguments.save_model
    inputs = (arguments.graph, arguments.nodes, arguments.labels, arguments.model)
    if output:
        check_output(output, "-o", RANKING_EXTENSIONS, inputs)
    if evidence:
        check_output(evidence, "--evidence", RANKING_EXTENSIONS, inputs)
    if report:
        check_output(report, "--report", (".html", ".htm"), inputs)
    if model:
        check_output(model, "--save-model", (), inputs)
        if not arguments.labels:
            raise UserError("--save-model keeps what labels have taught; give --labels too")
    named = {"-o": output, "--evidence": evidence, "--report": report, "--save-model": model}
    for (one, path), (other, also) in combinations(named.items(), 2):
        if path and also and path.resolve() == also.resolve():
            raise UserError(f"{one} and {other} both name {path}; give each a file of its own")

    from flows.progress import step
    from gadmore_app.terminal import print_audit, print_top_rows

    with step("Reading"):
        from gadmore_core.reading import read_graph

        labels = arguments.labels and labels_given(arguments)
        graph = read_graph(arguments.graph, arguments.nodes, **reading_options(arguments))
    for path in filter(None, (output, evidence)):
        check_ranking_fits(path, graph.num_nodes)
    if labels is not None:
        from gadmore_core.learning import known_nodes, note_absent

        with about_labels(arguments):
            known = known_nodes(labels, graph.node_ids)
        graph.audit.read.append(
            f"{arguments.labels.name}: {known.labels.sum():,} reviewed as anomalous and "
            f"{(~known.labels).sum():,} as normal"
        )
        note_absent(graph.audit, known)
    print_audit(graph.audit)

    with step("Scoring"):
        from flows.scoring.models import open_detector

        detector = open_detector(arguments.model)
        if labels is not None:
            detector = detector.adapt(graph, labels)
        examination = detector.examine(graph)
        scores = examination.scores(arguments.top)
    if evidence:
        with step("Writing the evidence"), writing(evidence):
            write_ranking(evidence, examination.evidence(), EVIDENCE)
    if model:
        with step("Writing the model"), writing(model):
            detector.save(model)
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
    if model:
        print(f"Model: {model}")
    print(f"Report: {report}" if report else "Add --report report.html to see the cases.")
