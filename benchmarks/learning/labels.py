"""Learning from labels that are drawn at random, judged on the other labelled nodes."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from benchmarks.learning.peers import forest, xgb_graph
from benchmarks.learning.sets import Labelled, Sets
from benchmarks.tables import percent, print_table
from data_contracts.graph import Array
from gadmore_core.learning import KnownNodes

_BUDGETS = ((20, 80), (5, 5), (10, 0), (0, 50))  # anomalous and normal labels
_FEW_DRAWS, _MANY_DRAWS = 10, 5
_MANY = 0.4

_Draw = Callable[[Array, np.random.Generator], Array]
_Learner = Callable[[Labelled, KnownNodes], Array]


def few(sets: Sets) -> None:
    print("\nAUPRC with 10 anomalous and 40 normal labels")
    draw = partial(of_each_class, 10, 40)
    print_table(_cells(sets.exports, _OURS, draw, "auprc", _FEW_DRAWS), mean=True)
    for anomalous, normal in _BUDGETS:
        print(f"\nAUROC with {anomalous} anomalous and {normal} normal labels")
        learners = _OURS | ({"random forest": forest} if anomalous and normal else {})
        draw = partial(of_each_class, anomalous, normal)
        print_table(_cells(sets.organic, learners, draw, "auroc", _FEW_DRAWS), mean=True)


def many(sets: Sets) -> None:
    def draw(labels: Array, rng: np.random.Generator) -> Array:
        return rng.permutation(len(labels))[: int(_MANY * len(labels))]

    print(f"\nAUPRC with {_MANY:.0%} of the labels")
    print_table(_cells(sets.exports, _OURS, draw, "auprc", _MANY_DRAWS), mean=True)
    learners = _OURS | {"XGB-Graph": xgb_graph}
    print_table(_cells(sets.organic, learners, draw, "auprc", _MANY_DRAWS), mean=True)


def of_each_class(anomalous: int, normal: int, labels: Array, rng: np.random.Generator) -> Array:
    counts = ((labels, anomalous), (~labels, normal))
    return np.concatenate([rng.choice(np.flatnonzero(own), size, False) for own, size in counts])


def _cells(
    sets: Mapping[str, Labelled],
    learners: Mapping[str, _Learner],
    draw: _Draw,
    metric: str,
    count: int,
) -> Iterator[tuple[str, str, float]]:
    for name, labelled in sets.items():
        cases = labelled.cases
        for rng in map(np.random.default_rng, range(count)):
            given = draw(cases.labels, rng)
            rest = cases.take(np.delete(np.arange(len(cases.nodes)), given))
            for title, learner in learners.items():
                scores = learner(labelled, cases.take(given))
                yield title, name, percent(scores[rest.nodes], rest.labels)[metric]


_OURS: dict[str, _Learner] = {
    "zero-shot": lambda labelled, _: labelled.study.assessment.scores,
    "adapted": lambda labelled, known: labelled.study.adapted(known).scores,
}
