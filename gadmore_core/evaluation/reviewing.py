"""What verdicts would gain: a simulated review, and cross-validation."""

from collections.abc import Callable

import numpy as np

from data_contracts.graph import Array
from gadmore_core.findings import Examination
from gadmore_core.learning import KnownNodes, Study

PAGE, PAGES = 10, 10  # reviews between two rounds of learning, and rounds
ANOMALY_SHARE = 0.03
FOLDS = 5

# From the verdicts so far, each node's place in the queue. Lower is sooner.
Queue = Callable[[KnownNodes], Array]


def review_pool(cases: KnownNodes, rng: np.random.Generator) -> KnownNodes:
    """Every normal node, and no more anomalies than make 3%, in random order.

    Labelled sets have far more anomalies than an analyst meets, and any queue looks good on those.
    """
    normal, anomalous = np.flatnonzero(~cases.labels), np.flatnonzero(cases.labels)
    count = max(1, round(len(normal) * ANOMALY_SHARE / (1 - ANOMALY_SHARE)))
    return cases.take(rng.permutation(np.append(normal, rng.permutation(anomalous)[:count])))


def found(queue: Queue, pool: KnownNodes) -> Array:
    """Review the pool a page at a time, and return the anomalies that were found after each review.

    They are a share of the most that all the reviews could have found.
    """
    pool, seen = KnownNodes(pool.nodes, pool.labels), np.empty(0, np.int64)
    while len(seen) < min(PAGE * PAGES, len(pool.nodes)):
        rest = np.delete(np.arange(len(pool.nodes)), seen)
        places = queue(pool.take(seen))[pool.nodes[rest]]
        seen = np.append(seen, rest[places.argsort(kind="stable")[:PAGE]])
    return pool.labels[seen].cumsum() / min(len(seen), pool.labels.sum())


def by_rank(study: Study) -> Queue:
    """The order of the scores, which learns nothing."""
    return lambda _: -study.assessment.scores


def learning_queue(study: Study) -> Queue:
    """`review_order`, which learns from every page."""

    def queue(known: KnownNodes) -> Array:
        assessment = study.adapted(known) if len(known.nodes) else study.assessment
        return Examination(study.analysed, assessment).review_order()

    return queue


def cross_validated(study: Study, cases: KnownNodes, rng: np.random.Generator) -> Array:
    """For each case, its quantile among all nodes after learning from the other folds."""
    cases = KnownNodes(cases.nodes, cases.labels)
    order = rng.permutation(len(cases.nodes))
    fold, quantiles = np.empty((2, len(order)))
    fold[order[cases.labels[order].argsort(kind="stable")]] = np.arange(len(order)) % FOLDS
    for number in np.unique(fold):
        scores = study.adapted(cases.take(np.flatnonzero(fold != number))).scores
        # Each fold's scores have a scale of their own.
        own = scores[cases.nodes[fold == number]]
        quantiles[fold == number] = np.sort(scores).searchsorted(own) / len(scores)
    return quantiles
