"""Normal features of each usual sort, which express a population's latent vectors."""

import numpy as np
from scipy import sparse, special

from data_contracts.graph import Matrix
from gadmore_core.scoring.practice._population import LATENT_WIDTH, Population
from gadmore_core.scoring.practice._sampling import draw_within, log_uniform


def words(population: Population, rng: np.random.Generator) -> Matrix:
    """A sparse bag of words for each node, drawn from topics."""
    num_nodes, width = len(population.latent), round(log_uniform(rng, 300, 2500))
    num_topics = round(log_uniform(rng, 10, 80))
    length = log_uniform(rng, 6, 80) * rng.lognormal(0, rng.uniform(0.1, 1), num_nodes)
    node = np.repeat(np.arange(num_nodes), np.minimum(1 + rng.poisson(length), width // 2))

    appeal = rng.normal(0, rng.uniform(0.4, 1.2), (LATENT_WIDTH, num_topics))
    interest = special.softmax(population.latent @ appeal, axis=1).ravel()
    topic = draw_within(np.arange(num_nodes).repeat(num_topics), interest, node, rng) % num_topics
    frequency = rng.permutation(np.arange(1.0, width + 1)) ** -rng.uniform(0.3, 1)
    topical = draw_within(np.arange(width) % num_topics, frequency, topic, rng)
    common = rng.choice(width, len(node), p=frequency / frequency.sum())
    word = np.where(rng.random(len(node)) < rng.uniform(0.3, 0.95), topical, common)

    counts = sparse.csr_array((np.ones(len(node)), (node, word)), (num_nodes, width))
    style = rng.random()
    if style < 0.6:
        return counts.sign()
    total = counts.sum(axis=1) * rng.lognormal(0, rng.uniform(0, 0.5), num_nodes)
    return counts if style < 0.85 else sparse.csr_array(counts / total[:, None])


def embeddings(population: Population, rng: np.random.Generator) -> Matrix:
    """A dense vector for each node: a mix of its latent vector, with noise."""
    width = round(log_uniform(rng, 16, 128))
    mixing = rng.standard_normal((LATENT_WIDTH, width)) * rng.lognormal(0, 0.5, (LATENT_WIDTH, 1))
    signal = population.latent @ mixing / LATENT_WIDTH**0.5
    x = signal + rng.normal(rng.normal(0, 1, width), rng.uniform(0.2, 1.2), signal.shape)
    return x / np.linalg.norm(x, axis=1, keepdims=True) if rng.random() < 0.3 else x


def table(population: Population, rng: np.random.Generator) -> Matrix:
    """Correlated amounts, counts, flags and plain numbers, in unrelated units."""
    width = 1 if rng.random() < 0.06 else round(log_uniform(rng, 4, 48))
    factors = np.column_stack([population.latent, np.log(population.activity)])
    factors *= rng.permutation(np.arange(1.0, factors.shape[1] + 1)) ** -rng.uniform(0.3, 1.5)
    signal = factors @ rng.standard_normal((factors.shape[1], width))
    z = signal / signal.std(axis=0) + rng.normal(0, rng.uniform(0.1, 0.9), signal.shape)

    amount = np.exp(z * rng.uniform(0.3, 1.6, width) + rng.normal(0, 1, width))
    forms = (z, amount, np.floor(amount), z > rng.normal(0.3, 0.8, width), np.tanh(z))
    columns = np.choose(rng.choice(len(forms), width, p=rng.dirichlet(np.ones(len(forms)))), forms)
    return columns * rng.lognormal(0, rng.uniform(0, 2), width)


def nothing(population: Population, rng: np.random.Generator) -> Matrix:
    """A feature matrix without columns."""
    return np.zeros((len(population.latent), 0))
