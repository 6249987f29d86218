"""Other ways to learn from the same labels. Each gives a score for every node."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from benchmarks.learning.sets import Labelled
from data_contracts.graph import Array
from gadmore_core.evaluation.reviewing import Queue
from gadmore_core.evidence import Edges
from gadmore_core.features import dense
from gadmore_core.findings import Examination
from gadmore_core.learning import KnownNodes


def forest(labelled: Labelled, known: KnownNodes) -> Array:
    columns, model = _with_neighbour_means(labelled), RandomForestClassifier(200, random_state=0)
    return model.fit(columns[known.nodes], known.labels).predict_proba(columns)[:, 1]


def xgb_graph(labelled: Labelled, known: KnownNodes) -> Array:
    """GADBench's recipe (Tang et al. 2023): XGBoost's defaults, with the classes balanced."""
    from xgboost import XGBClassifier

    columns, balance = _with_neighbour_means(labelled), (~known.labels).sum() / known.labels.sum()
    model = XGBClassifier(scale_pos_weight=balance).fit(columns[known.nodes], known.labels)
    return model.predict_proba(columns)[:, 1]


def pine_forest(labelled: Labelled, pool: KnownNodes) -> Queue:
    """coniferest's active learner with its defaults, on our table of evidence.

    It is fitted to the pool alone, where anomalies are rare as it expects.
    """
    from coniferest.label import Label
    from coniferest.pineforest import PineForest

    study, model = labelled.study, PineForest(random_seed=0)
    table = Examination(study.analysed, study.assessment).evidence().iloc[:, 1:]
    table = np.ascontiguousarray(table, np.float64)

    def queue(known: KnownNodes) -> Array:
        labels, places = np.where(known.labels, Label.ANOMALY, Label.REGULAR), np.zeros(len(table))
        model.fit_known(table[pool.nodes], table[known.nodes], labels)
        places[pool.nodes] = model.score_samples(table[pool.nodes])  # Lower is more anomalous.
        return places

    return queue


def _with_neighbour_means(labelled: Labelled) -> Array:
    """The features, and their means over one and two steps."""
    edges, x = Edges(labelled.study.analysed.adjacency), dense(labelled.graph.x)
    near = edges.neighbour_mean(x)
    return np.hstack([x, near, edges.neighbour_mean(near)])
