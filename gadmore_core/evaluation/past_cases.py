"""A detector on a user's own past cases, beside the controls and each kind of evidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array, Graph
from data_contracts.wording import counted
from gadmore_core.evaluation.intervals import Steps, steps_of, with_intervals
from gadmore_core.findings import Examination
from gadmore_core.learning import positions_of
from gadmore_core.methods.registry import create_method

DETECTOR, CONTROL, EVIDENCE = "detector", "control", "evidence"
_CONTROLS = ("row-count", "degree")
_MIN_MATCHING = 0.1  # of the labels; fewer suggest that they belong to another graph


class Cases(NamedTuple):
    """The nodes that are judged."""

    nodes: Array
    labels: Array  # true for an anomaly
    num_absent: int  # labels for ids that the graph does not have


class Ranking(NamedTuple):
    """One way to order the judged nodes."""

    role: str  # DETECTOR, CONTROL or EVIDENCE
    name: str
    steps: Steps


def cases_in(graph: Graph, labels: pd.DataFrame, *, rest_is_normal: bool = False) -> Cases:
    """Match a table from `read_labels` with the graph.

    Args:
        graph: The graph that was scored.
        labels: `node_id` and `label`.
        rest_is_normal: Judge the nodes without a label too, as normal ones.
    """
    labels = labels.drop_duplicates("node_id")
    positions = positions_of(labels["node_id"].tolist(), graph.node_ids)
    present = positions >= 0
    if present.mean() < _MIN_MATCHING:
        raise InvalidDataError(
            f"only {present.sum():,} of its {counted(len(labels), 'id')} are in the graph, whose "
            f"ids are like {str(graph.node_ids[0])!r}; check that the files belong together"
        )
    verdicts = np.full(graph.num_nodes, 0 if rest_is_normal else -1)
    verdicts[positions[present]] = labels["label"].to_numpy()[present]
    nodes = np.flatnonzero(verdicts >= 0)
    cases = Cases(nodes, verdicts[nodes] == 1, int((~present).sum()))
    if not cases.labels.any():
        raise InvalidDataError("none of the graph's nodes is labelled anomalous")
    if cases.labels.all():
        raise InvalidDataError(
            "it labels no node as normal; add some, or give --rest-is-normal to count every node "
            "without a label as normal"
        )
    return cases


def rankings_of(examination: Examination, cases: Cases) -> list[Ranking]:
    """The detector's, the controls' and each kind of evidence's. None has seen the labels."""
    assessment = examination.assessment
    scores = {(DETECTOR, DETECTOR): assessment.scores}
    for name in _CONTROLS:
        scores[CONTROL, name] = create_method(name).assess(examination.analysed).scores
    scores[CONTROL, "chance"] = np.zeros(len(assessment.scores))
    scores |= {(EVIDENCE, kind): part for kind, part in assessment.parts.items() if part.any()}
    return [Ranking(*key, steps_of(own[cases.nodes], cases.labels)) for key, own in scores.items()]


def evaluation_table(rankings: list[Ranking]) -> pd.DataFrame:
    """`role`, `ranking`, `metric`, `value`, `low` and `high`, with the figures from 0 to 1."""
    tables = {(role, name): with_intervals(steps) for role, name, steps in rankings}
    return pd.concat(tables, names=["role", "ranking"]).droplevel(-1).reset_index()
