"""Normal edges, with the innocent cliques, blocks and open networkers that real graphs have."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.scoring.practice._population import Population
from gadmore_core.scoring.practice._sampling import draw_within, log_uniform


def random_edges(population: Population, event_chance: float, rng: np.random.Generator) -> Array:
    """Draw `[2, num_edges]`. With `event_chance`, nodes are also linked by shared events."""
    edges = _acquaintances(population, rng)
    if rng.random() < event_chance:
        kept = rng.random(edges.shape[1]) < rng.uniform(0, 0.7)
        edges = np.hstack([edges[:, kept], _shared_events(population, rng)])
    if rng.random() < 0.6:
        edges = np.hstack([edges, _imitations(edges, population, rng)])
    if rng.random() < 0.6:
        edges = np.hstack([edges, _introductions(edges, len(population.circle), rng)])
    return edges


def _acquaintances(population: Population, rng: np.random.Generator) -> Array:
    num_nodes, activity = len(population.circle), population.activity
    everyone = np.zeros(num_nodes, dtype=np.int64)
    count = round(num_nodes * log_uniform(rng, 1.2, 60) / 2)
    source = draw_within(everyone, activity, np.zeros(count, dtype=np.int64), rng)
    if rng.random() < 0.8:  # most exports hold no isolated node
        source = np.concatenate([source, np.arange(num_nodes)])

    # Nodes and circles differ in how far they look: ordinary graphs hold many open networkers.
    habit = rng.normal(0, rng.uniform(0.3, 2), (num_nodes, 3))
    habit += rng.normal(0, rng.uniform(0, 1.5), (population.circle.max() + 1, 3))[population.circle]
    preference = np.log(rng.dirichlet((1.5, 1, 0.5)) + 1e-9) + habit * (1, 1, 0.3)
    reach = (preference[source] + rng.gumbel(size=(len(source), 3))).argmax(axis=1)
    target = np.empty_like(source)
    for level, group in enumerate((population.circle, population.community, everyone)):
        target[reach == level] = draw_within(group, activity, group[source[reach == level]], rng)
    return np.stack([source, target])


def _imitations(edges: Array, population: Population, rng: np.random.Generator) -> Array:
    """Some nodes copy the links of a leader in their circle, which makes innocent blocks."""
    num_nodes, circle = len(population.circle), population.circle
    follower = np.flatnonzero(rng.random(num_nodes) < log_uniform(rng, 0.05, 0.4))
    leader = draw_within(circle, rng.lognormal(0, 3, num_nodes), circle[follower], rng)
    links = sparse.csr_array((np.ones(edges.shape[1]), edges), (num_nodes, num_nodes))
    row, target = (links + links.T)[leader].nonzero()
    return np.stack([follower[row], target])[:, rng.random(len(row)) < rng.uniform(0.4, 0.9)]


def _introductions(edges: Array, num_nodes: int, rng: np.random.Generator) -> Array:
    """Some nodes, and not others, introduce their neighbours to each other."""
    host, guest = np.hstack([edges, edges[::-1]])
    eagerness = rng.lognormal(0, 1.5, num_nodes) * log_uniform(rng, 0.05, 0.6)
    chosen = np.flatnonzero(rng.random(len(host)) < eagerness[host])
    return np.stack(
        [guest[chosen], guest[draw_within(host, np.ones(len(host)), host[chosen], rng)]]
    )


def _shared_events(population: Population, rng: np.random.Generator) -> Array:
    """Innocent cliques, of uneven sizes, that together cover much of the graph."""
    num_nodes, typical = len(population.circle), log_uniform(rng, 2, 14)
    count = round(num_nodes * log_uniform(rng, 0.6, 4) / typical)
    sizes = (typical * rng.lognormal(0, rng.uniform(0.2, 0.8), count)).clip(2, 80).astype(int)
    everyone = np.zeros(num_nodes, dtype=np.int64)
    group = (population.circle, population.community, everyone)[rng.choice(3, p=(0.3, 0.3, 0.4))]
    hosts = group[rng.integers(num_nodes, size=count)]
    guests = draw_within(group, population.activity, hosts.repeat(sizes), rng)
    event = np.arange(count).repeat(sizes)
    attendance = sparse.csr_array((np.ones(len(guests)), (guests, event)), (num_nodes, count))
    return np.stack(sparse.triu(attendance @ attendance.T, k=1).coords)
