"""The same two graphs through Python, the command line, the flow and the served model."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

from benchmarks.measure import best_seconds
from benchmarks.speed._bench import SCORED_COLUMNS, Bench, Scored, score_in_python
from benchmarks.speed._files import GraphFiles, read_scores
from benchmarks.speed._processes import (
    Cost,
    MeasurementError,
    command_cost,
    isolated,
    peak_gib,
    script,
)
from benchmarks.speed._report import reporting_failure
from benchmarks.speed._servers import Server, gadmore_up, served_champion
from benchmarks.tables import print_header, print_row

_SIZES = (1000, 100_000)
_PATIENCE = 600  # seconds


def report(bench: Bench) -> None:
    graphs = [bench.graph(size) for size in _SIZES]
    output, log = bench.scratch / "interfaces.csv", bench.scratch / "server.log"
    print_header("Interface", "Nodes", *SCORED_COLUMNS)
    _print_rows("Python, libraries loaded", graphs, partial(isolated, _python, graphs[0], output))
    _print_rows("Command line", graphs, bench.score)
    with gadmore_up(log) as prefect:
        _run_deployment(prefect, "retrain", suite="demo")  # it registers the bundled detector
        _print_rows(
            "Flow, with its report", graphs, partial(_flow, prefect, bench.scratch / "flow")
        )
    with served_champion(bench.home, log) as model:
        _served(model, graphs[0])  # the first request also loads the compiled loops
        _print_rows("Served model, JSON", graphs, partial(_served, model))


def _print_rows(
    title: str, graphs: Sequence[GraphFiles], score: Callable[[GraphFiles], Scored]
) -> None:
    for files in graphs:
        with reporting_failure(title, f"{files.num_nodes:,}"):
            print_row(title, f"{files.num_nodes:,}", *score(files).cells)


def _python(warm_up: GraphFiles, output: Path, files: GraphFiles) -> Scored:
    score_in_python(warm_up, output)
    cost = Cost(best_seconds(partial(score_in_python, files, output), repeats=1), peak_gib())
    return Scored(cost, files.auroc(read_scores(output)))


def _flow(prefect: Server, folder: Path, files: GraphFiles) -> Scored:
    run = partial(_run_deployment, prefect, "score", path=files.graph, output=folder)
    cost, _ = prefect.cost_of(run)
    return Scored(cost, files.auroc(read_scores(folder / f"{files.graph.name}.scores.csv")))


def _run_deployment(prefect: Server, name: str, **parameters: str | Path) -> None:
    command_cost(
        *("env", f"PREFECT_API_URL={prefect.url}", script("prefect")),
        *("deployment", "run", f"gadmore/{name}", "--watch", f"--watch-timeout={_PATIENCE}"),
        *(f"--param={key}={value}" for key, value in parameters.items()),
    )


def _served(model: Server, files: GraphFiles) -> Scored:
    """From sending the request to holding the answer. The client's JSON work is not timed."""
    with np.load(files.graph) as stored:
        body = json.dumps({"inputs": {name: array.tolist() for name, array in stored.items()}})
    headers = {"Content-Type": "application/json"}
    with httpx.Client(headers=headers, timeout=_PATIENCE, trust_env=False) as client:
        cost, response = model.cost_of(partial(client.post, model.url, content=body))
    if response.is_error:
        raise MeasurementError(f"status {response.status_code}: {response.text[:300]}")
    return Scored(cost, files.auroc(pd.DataFrame(response.json()["predictions"])))
