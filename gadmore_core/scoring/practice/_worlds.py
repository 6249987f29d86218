"""Normal graphs of widely varied structure and features."""

import numpy as np

from data_contracts.graph import Graph
from gadmore_core.scoring.practice._population import random_population
from gadmore_core.scoring.practice._random_edges import random_edges
from gadmore_core.scoring.practice._random_features import embeddings, nothing, table, words


def random_world(num_nodes: int, rng: np.random.Generator) -> Graph:
    """Sparse or dense, clustered or not, homophilous or not; words, embeddings, tables or none."""
    population = random_population(num_nodes, rng)
    features = (words, embeddings, table, nothing)[rng.choice(4, p=(0.45, 0.12, 0.38, 0.05))]
    # Tables of behaviour often come with edges that only mean "took part in the same event".
    edges = random_edges(population, 0.6 if features is table else 0.25, rng)
    return Graph(x=features(population, rng), edge_index=edges)
