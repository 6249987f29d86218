"""`gadmore train`."""

import argparse
from pathlib import Path

from data_contracts.errors import InvalidSettingError
from gadmore_app.cli._arguments import (
    Commands,
    add_reading,
    add_settings,
    natural_number,
    new_command,
    reading_options,
)
from gadmore_app.cli._outputs import check_output, writing
from gadmore_core.methods.registry import DEFAULT_METHOD


def add_train(commands: Commands) -> None:
    summary = "train a detector on your own graphs, without labels, for gadmore score --model"
    train = new_command(commands, "train", summary, _train)
    train.add_argument(
        "graphs", type=Path, nargs="+", metavar="GRAPH", help="anything that gadmore score reads"
    )
    train.add_argument(
        "--nodes",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a node table: once for all the graphs, or once for each, in their order",
    )
    train.add_argument(
        "-o", "--output", type=Path, required=True, metavar="MODEL", help="the file to write"
    )
    train.add_argument(
        "--method",
        type=str.lower,
        choices=("gadmore", DEFAULT_METHOD),
        default=DEFAULT_METHOD,
        help="(default: %(default)s)",
    )
    train.add_argument("--seed", type=natural_number, default=0, help="(default: %(default)s)")
    add_settings(train, "num_tasks=200")
    add_reading(train)


def _train(arguments: argparse.Namespace) -> None:
    paths, tables = arguments.graphs, arguments.nodes or [None]
    if len(tables) not in (1, len(paths)):
        raise InvalidSettingError(
            f"--nodes is given {len(tables)} times for {len(paths)} graphs; give it once for all "
            "of them, or once for each"
        )
    check_output(arguments.output, "-o", (), [*paths, *tables])

    from flows.progress import progress_bar, step
    from gadmore_app.terminal import print_audit
    from gadmore_core.reading import read_graph

    graphs = []
    for index, path in enumerate(paths):
        with step("Reading"):
            graphs.append(
                read_graph(path, tables[index % len(tables)], **reading_options(arguments))
            )
        print_audit(graphs[-1].audit)

    from gadmore_core.detector import Detector

    print("Training, which takes minutes with the default settings.", flush=True)
    with progress_bar("Training") as show:
        detector = Detector.train(
            graphs,
            method=arguments.method,
            seed=arguments.seed,
            settings=dict(arguments.settings),
            on_epoch=lambda epoch: show(epoch.number, epoch.total),
        )
    with writing(arguments.output):
        detector.save(arguments.output)
    print(f"Model: {arguments.output}")
