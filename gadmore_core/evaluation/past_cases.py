"""A detector on a user's own past cases, beside the controls and each kind of evidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gadmore_core.evaluation.cases import Cases
from gadmore_core.evaluation.intervals import Steps, steps_of, with_intervals
from gadmore_core.findings import Examination
from gadmore_core.methods.registry import create_method

DETECTOR, CONTROL, EVIDENCE = "detector", "control", "evidence"
_CONTROLS = ("row-count", "degree")


class Ranking(NamedTuple):
    """One way to order the judged nodes."""

    role: str  # DETECTOR, CONTROL or EVIDENCE
    name: str
    steps: Steps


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
