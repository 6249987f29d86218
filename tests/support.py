"""Small inputs that several test modules share."""

import os
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import torch

from gadmore_core.paper.alignment import AlignmentSettings, align
from gadmore_core.paper.model import ModelSettings, Network
from gadmore_core.paper.training import Batch
from gadmore_core.reading import read_graph
from gadmore_core.scoring.practice import CommunitySettings, community_graph, inject_anomalies

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = (ROOT / "examples" / "payments.csv", ROOT / "examples" / "accounts.csv")
SCRIPTS = Path(sysconfig.get_path("scripts"))
ALIGNMENT = AlignmentSettings(num_columns=8)
NARROW = {"model.width": 16, "model.expert_width": 8}
QUICK = NARROW | {"training.epochs": 4, "training.cold_start_epochs": 1}


def planted_graph(seed=0, num_nodes=300, num_cliques=1, **settings):
    rng = np.random.default_rng(seed)
    settings = CommunitySettings(num_nodes=num_nodes, **{"num_features": 24} | settings)
    return inject_anomalies(community_graph(settings, rng), num_cliques, rng)


def small_batch(seed=0, num_nodes=60, scale=1.0, dtype=torch.float64):
    aligned = align(planted_graph(seed, num_nodes).graph, ALIGNMENT)
    batch = Batch.whole(aligned, torch.device("cpu"))
    return Batch(batch.hops.to(dtype) * scale, batch.edge_index, batch.edge_weight.to(dtype))


def small_network(seed=0, dtype=torch.float64, used=True, **settings):
    """`used` gives it what training would: biases, and banks that are full, partial or empty."""
    rng = torch.Generator().manual_seed(seed)
    settings = ModelSettings(**{"width": 12, "expert_width": 6, "bank_size": 4} | settings)
    network = Network(ALIGNMENT, settings, rng)
    if used:
        with torch.no_grad():
            for index, expert in enumerate(network.experts):
                expert.encoder_bias.normal_(std=0.2, generator=rng)
                expert.decoder_bias.normal_(std=0.1, generator=rng)
                count = (4, 2, 4, 0, 3)[index % 5]
                memories = 0.1 * torch.randn(count, 2 * settings.width, generator=rng)
                network.router.remember(index, memories, torch.rand(count, generator=rng), 0.1)
    return network.double() if dtype == torch.float64 else network


def by_node(detector, graph):
    return detector.score(graph).sort_values("node_id")["score"].to_numpy()


def graph_of_rows(*rows, columns=("sender", "receiver", "amount", "day"), **options):
    """A graph of edges whose times, if they have any, are given in days."""
    edges = pd.DataFrame(rows, columns=columns[: len(rows[0])])
    if "day" in edges:
        edges["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(edges["day"], "D")
    return read_graph(edges, **options)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def user_environment(home, **variables):
    """The environment of a user who has set nothing but a home and an empty mirror."""
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith("PREFECT_HOME")
    }
    ours = {"GADMORE_HOME": home, "GADMORE_DATA_MIRROR": Path(home) / "empty-mirror"} | variables
    return kept | {name: str(value) for name, value in ours.items()}


def run_command(*arguments, env, cwd=None, timeout=300):
    program, *rest = map(str, arguments)
    return subprocess.run(
        [SCRIPTS / program, *rest],
        env=env,
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=timeout,
    )


@contextmanager
def in_background(program, *arguments, env, folder):
    """Its output goes to a file named for its first argument."""
    with (folder / f"{arguments[0]}.log").open("w") as log:
        command = [SCRIPTS / program, *map(str, arguments)]
        process = subprocess.Popen(command, env=env, cwd=folder, stdout=log, stderr=log)
        try:
            yield process
        finally:
            process.terminate()
            process.wait(timeout=60)


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


def answers(url):
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def mlflow_runs(uri):
    """Every run, oldest first."""
    from mlflow import MlflowClient

    client = MlflowClient(uri, uri)
    experiments = [experiment.experiment_id for experiment in client.search_experiments()]
    return client.search_runs(experiments, order_by=["start_time"])


def save_graph(path, labelled, order=slice(None)):
    graph = labelled.graph
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, x=graph.x, edge_index=graph.edge_index[:, order], y=labelled.labels)
    return path
