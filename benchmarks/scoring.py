"""Time the bundled detector on the five targets and on generated graphs with a hub.

GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.scoring
"""

from functools import partial

import numpy as np

from benchmarks.graphs import TARGETS, read
from benchmarks.measure import best_seconds
from data_contracts.graph import Graph
from gadmore_core import Detector
from gadmore_core.generated import CommunitySettings, community_graph

_HUB_EDGES = 100_000


def main() -> None:
    detector = Detector.pretrained()

    def report(name: str, graph: Graph, repeats: int) -> None:
        seconds = best_seconds(partial(detector.score, graph), repeats)
        print(f"| {name} | {graph.num_nodes:,} | {seconds:.2f} s |", flush=True)

    print("| Graph | Nodes | Time |\n| --- | ---: | ---: |")
    for name in TARGETS:
        report(name, read(name).graph, repeats=3)
    for num_nodes in (100_000, 1_000_000):
        report("generated", _graph_with_a_hub(num_nodes), repeats=1)


def _graph_with_a_hub(num_nodes: int) -> Graph:
    settings = CommunitySettings(
        num_nodes=num_nodes, num_communities=50, mean_degree=20, num_features=64
    )
    graph = community_graph(settings, np.random.default_rng(0))
    spokes = [np.zeros(_HUB_EDGES, dtype=np.int64), np.arange(_HUB_EDGES)]
    return Graph(x=graph.x, edge_index=np.hstack([graph.edge_index, spokes]))


if __name__ == "__main__":
    main()
