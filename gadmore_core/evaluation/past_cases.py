"""A detector on a user's own past cases, beside the controls and each kind of evidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from gadmore_core.evaluation import reviewing
from gadmore_core.evaluation.intervals import Steps, steps_of, with_intervals
from gadmore_core.findings import Examination
from gadmore_core.learning import KnownNodes, Study
from gadmore_core.methods.registry import create_method

DETECTOR, CONTROL, EVIDENCE = "detector", "control", "evidence"
LEARNING, REVIEW = "learning", "review"
_CONTROLS = ("row-count", "degree")
_DRAWS, _MAX_NODES_FOR_DRAWS = 3, 100_000  # On a larger graph, one review must do.


class Ranking(NamedTuple):
    """One way to order the judged nodes."""

    role: str  # DETECTOR, LEARNING, CONTROL or EVIDENCE
    name: str
    steps: Steps


class Review(NamedTuple):
    """Simulated reviews in the order of one column of the table of scores."""

    column: str
    found: Array  # [draws, reviews], the anomalies so far, as a share of the most that can be found


def rankings_of(examination: Examination, cases: KnownNodes) -> list[Ranking]:
    """The detector's, the controls' and each kind of evidence's. None has seen the labels."""
    assessment = examination.assessment
    scores = {(DETECTOR, DETECTOR): assessment.scores}
    for name in _CONTROLS:
        scores[CONTROL, name] = create_method(name).assess(examination.analysed).scores
    scores[CONTROL, "chance"] = np.zeros(len(assessment.scores))
    scores |= {(EVIDENCE, kind): part for kind, part in assessment.parts.items() if part.any()}
    return [Ranking(*key, steps_of(own[cases.nodes], cases.labels)) for key, own in scores.items()]


def with_learning(study: Study, cases: KnownNodes) -> tuple[list[Ranking], list[Review]]:
    """The cross-validated ranking and the simulated reviews, as far as there are enough cases."""
    rng, rankings, reviews = np.random.default_rng(0), [], []
    if min(cases.labels.sum(), (~cases.labels).sum()) >= reviewing.FOLDS:
        steps = steps_of(reviewing.cross_validated(study, cases, rng), cases.labels)
        rankings.append(Ranking(LEARNING, "cross-validated", steps))
    if (~cases.labels).sum() >= reviewing.PAGE * reviewing.PAGES:
        draws = _DRAWS if study.analysed.graph.num_nodes <= _MAX_NODES_FOR_DRAWS else 1
        pools = [reviewing.review_pool(cases, rng) for _ in range(draws)]
        queues = {"review_order": reviewing.learning_queue(study), "rank": reviewing.by_rank(study)}
        for column, queue in queues.items():
            reviews.append(Review(column, np.stack([reviewing.found(queue, own) for own in pools])))
    return rankings, reviews


def evaluation_table(rankings: list[Ranking], reviews: list[Review]) -> pd.DataFrame:
    """`role`, `ranking`, `metric`, `value`, `low` and `high`, with the figures from 0 to 1."""
    tables = {(role, name): with_intervals(steps) for role, name, steps in rankings}
    for column, found in reviews:
        last = found[:, -1]
        figures = {"value": last.mean(), "low": last.min(), "high": last.max()}
        tables[REVIEW, column] = pd.DataFrame([{"metric": f"found@{found.shape[1]}"} | figures])
    return pd.concat(tables, names=["role", "ranking"]).droplevel(-1).reset_index()
