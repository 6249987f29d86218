"""Why a lesson raised a node: the reviewed case that it touches or resembles, and in what."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from data_contracts.graph import Array
from data_contracts.wording import quoted
from gadmore_core.learning._confirmed import Confirmed
from gadmore_core.learning._contacts import Contacts
from gadmore_core.learning._examples import evenly
from gadmore_core.learning._features import Feature, Features

_TELLING = 24  # features, by which the nearest case is found
_USUAL_DISTANCE = 64  # between two bytes of a feature
_FAR_OUT = 40  # from the typical byte
_MOSTLY = 0.8
_MAX_CASES = 256
_MAX_TOUCHED = 50  # A case with more neighbours is no reason to suspect one of them.


def resemblance_phrases(
    nodes: Array,
    confirmed: Confirmed,
    features: Features,
    node_ids: pd.Index,
    anomalies: Array,
    contacts: Contacts | None,
) -> Sequence[str]:
    """A phrase for each of `nodes`. A saved lesson has no known `anomalies` in this graph."""
    _, own, places = np.intersect1d(confirmed.keys, features.keys, return_indices=True)
    linear, of_trees = confirmed.model.weights[own], confirmed.model.tree_importance()[own]
    importance = _USUAL_DISTANCE * np.abs(linear) + of_trees
    importance[[features.features[at].is_score for at in places]] = 0  # It explains nothing.
    telling = np.argsort(-importance, kind="stable")[:_TELLING]
    places, linear, of_trees = places[telling], linear[telling], of_trees[telling]
    is_linear = of_trees < _MOSTLY * importance[telling]

    def values_of(some: Array) -> Array:
        values = features.table[np.ix_(places, some)].T.astype(np.float32)
        return values - confirmed.typical[own[telling]]

    values = values_of(nodes)
    pull = np.where(is_linear, values * linear, of_trees / 2) * (importance[telling] > 0)
    # Trees may single out a middle range, which is neither high nor low.
    direction = (np.sign(values) * (is_linear | (np.abs(values) > _FAR_OUT))).astype(np.int64)
    traits = _traits(pull, [features.features[at] for at in places], direction)
    if not (len(anomalies) and contacts):
        return [f"resembles the anomalies that were reviewed earlier{trait}" for trait in traits]

    cases = evenly(anomalies, _MAX_CASES)
    ours, theirs = (one * importance[telling] for one in (values, values_of(cases)))
    distance = np.square(theirs).sum(axis=1) - 2 * ours @ theirs.T
    distance[nodes[:, None] == cases] = np.inf
    case, verb = cases[distance.argmin(axis=1)], np.zeros(len(nodes), np.int64)
    for number, links in enumerate((contacts.partners, contacts.neighbours), start=1):
        touched = _touched(links, anomalies)[nodes]
        case, verb = np.where(touched >= 0, touched, case), np.where(touched >= 0, number, verb)
    cases, case = np.unique(case, return_inverse=True)
    names = [f"{quoted(name)}, which was reviewed as anomalous" for name in node_ids.take(cases)]
    verbs = ("resembles", "shares evidence with", "is linked to")
    joints = (",", *[", and resembles such cases"] * 2)
    return [
        f"{verbs[how]} {names[which]}{trait and joints[how]}{trait}"
        for how, which, trait in zip(verb.tolist(), case.tolist(), traits, strict=True)
    ]


def _traits(pull: Array, features: Sequence[Feature], direction: Array) -> list[str]:
    """For each row, the two features that raise it most, as in ` in its high age`."""
    names = [{sign: one.described(sign) for sign in (-1, 0, 1)} for one in features]
    if not names:
        return [""] * len(pull)
    rows, subject = np.arange(len(pull)), pd.factorize(pd.Series([one.name for one in features]))[0]
    first = pull.argmax(axis=1)
    rest = np.where(subject == subject[first, None], 0, pull)
    second = rest.argmax(axis=1)
    first[pull[rows, first] <= 0], second[rest[rows, second] <= 0] = -1, -1
    ones, others = (
        [at >= 0 and names[at][sign] for at, sign in zip(own, direction[rows, own], strict=True)]
        for own in (first, second)
    )
    return [
        f" in {one}" * bool(one) + f" and {other}" * bool(one and other)
        for one, other in zip(ones, others, strict=True)
    ]


def _touched(links: sparse.csr_array, cases: Array) -> Array:
    """For each node, a case that it is linked to, or -1."""
    cases = cases[links.indptr[cases + 1] - links.indptr[cases] <= _MAX_TOUCHED][::-1]
    touched, own = np.full(links.shape[0], -1, np.int32), links[cases]
    touched[own.indices] = cases.repeat(np.diff(own.indptr))
    return touched
