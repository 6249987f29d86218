"""`gadmore score`."""

import argparse
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from data_contracts.errors import UserError
from data_contracts.storage.ranking import (
    EVENTS,
    EVIDENCE,
    RANKING_EXTENSIONS,
    check_ranking_fits,
    write_ranking,
)
from data_contracts.wording import counted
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

if TYPE_CHECKING:
    from data_contracts.graph import Graph
    from gadmore_core.event_scoring import KnownEvents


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
        "--events",
        type=Path,
        metavar="FILE",
        help="write a score and a reason for every event, such as a payment, here",
    )
    score.add_argument(
        "--event-labels",
        type=Path,
        metavar="FILE",
        help="events for --events to learn from: event_id, and 1 for anomalous or 0 for normal",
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


def _check_outputs(arguments: argparse.Namespace) -> None:
    labels = (arguments.labels, arguments.event_labels)
    inputs = (arguments.graph, arguments.nodes, *labels, arguments.model)
    outputs = {
        "-o": (arguments.output, RANKING_EXTENSIONS),
        "--evidence": (arguments.evidence, RANKING_EXTENSIONS),
        "--events": (arguments.events, RANKING_EXTENSIONS),
        "--report": (arguments.report, (".html", ".htm")),
        "--save-model": (arguments.save_model, ()),
    }
    for flag, (path, extensions) in outputs.items():
        if path:
            check_output(path, flag, extensions, inputs)
    if arguments.save_model and not arguments.labels:
        raise UserError(
            "--save-model keeps what the labels of nodes have taught; give --labels too"
        )
    if arguments.event_labels and not arguments.events:
        raise UserError("--event-labels changes only the scores of events; give --events FILE too")
    for (one, (path, _)), (other, (also, _)) in combinations(outputs.items(), 2):
        if path and also and path.resolve() == also.resolve():
            raise UserError(f"{one} and {other} both name {path}; give each a file of its own")


def _known_events(arguments: argparse.Namespace, graph: "Graph") -> "KnownEvents":
    """Read `--event-labels`, and say in the audit what it holds."""
    from gadmore_core.event_scoring import known_events
    from gadmore_core.reading import read_labels

    labels = read_labels(arguments.event_labels, encoding=arguments.encoding, of="event")
    with about_labels(arguments, "event_labels"):
        known = known_events(labels, graph)
    anomalous = known.is_anomalous.sum()
    graph.audit.read.append(
        f"{arguments.event_labels.name}: {counted(anomalous, 'event')} labelled as anomalous and "
        f"{known.is_labelled.sum() - anomalous:,} as normal"
    )
    return known


def _score(arguments: argparse.Namespace) -> None:
    output, evidence, report = arguments.output, arguments.evidence, arguments.report
    events, model = arguments.events, arguments.save_model
    _check_outputs(arguments)

    from flows.progress import step
    from gadmore_app.terminal import print_audit, print_top_events, print_top_rows

    with step("Reading"):
        from gadmore_core.reading import read_graph

        labels = arguments.labels and labels_given(arguments)
        graph = read_graph(arguments.graph, arguments.nodes, **reading_options(arguments))
    for path in filter(None, (output, evidence)):
        check_ranking_fits(path, graph.num_nodes)
    if events:
        check_ranking_fits(events, graph.event_ends.shape[1], of="event")
    known_events = arguments.event_labels and _known_events(arguments, graph)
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
        from flows.scoring.models import name_of, open_detector

        detector = open_detector(arguments.model)
        if labels is not None:
            detector = detector.adapt(graph, labels)
        examination = detector.examine(graph)
        if events:  # First, since its peak of memory would otherwise lie on top of the next table.
            event_scores = detector.event_table(examination, known_events)
        scores = examination.scores(arguments.top)
    if evidence:
        with step("Writing the evidence"), writing(evidence):
            write_ranking(evidence, examination.evidence(), EVIDENCE)
    if model:
        with step("Writing the model"), writing(model):
            detector.save(model)
    del detector
    if not report:
        del examination  # Writing needs their memory.
    if events:
        with step("Writing the events"), writing(events):
            write_ranking(events, event_scores, EVENTS)
    if output:
        with step("Writing the scores"), writing(output):
            write_ranking(output, scores)
    if report:
        with step("Writing the report"), writing(report):
            from gadmore_core.findings.report import write_report

            write_report(
                report, examination, scores, arguments.graph.name, name_of(arguments.model)
            )

    print_top_rows(scores)
    if events:
        print_top_events(event_scores)
        print(f"Events: {events}")
    print(f"Scores: {output}" if output else "Add -o scores.csv to keep every row.")
    if evidence:
        print(f"Evidence: {evidence}")
    if model:
        print(f"Model: {model}")
    print(f"Report: {report}" if report else "Add --report report.html to see the cases.")
