"""How much each node is like the anomalies that reviewers have confirmed.

With few verdicts, hundreds of features drown the few that matter. Linear models and forests are
then fitted to several views of the features, and vote by how well they rank unseen verdicts. As
verdicts grow many, boosted trees on all the features take over.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from data_contracts.graph import Array
from gadmore_core.learning._examples import Examples, Rows, evenly, pooled
from gadmore_core.learning._features import Feature
from gadmore_core.learning._held_out import HeldOut, held_out
from gadmore_core.learning._model import Model, summed
from gadmore_core.learning._voters import Voter, boosted, forest_voter, linear_voter

# Unreviewed nodes stand in for normal ones. At first they are worth a few verdicts together, and
# more while normal verdicts are scarce.
_STAND_INS, _STAND_IN_WORTH, _ENOUGH_NORMAL = 60, 3, 30
# Where anomalies prove rare, many stand-ins show what is merely unusual. That waits for many normal
# verdicts, since the first anomalies to be reviewed are extreme ones, and look rarer than they are.
_MAX_STAND_INS, _MANY_WORTH, _RARE, _NORMAL_FOR_MANY = 3000, 0.5, 0.02, (80, 250)
_MAX_EXAMPLES, _MAX_LINEAR_EXAMPLES = 40_000, 2000  # of each class; more would add little
_TO_CHOOSE_A_VIEW = 6  # anomalies; fewer cannot show which view matters
_CROWD = 1000  # unreviewed nodes, among which a held-out anomaly is placed
# The logarithm of a vote grows by this much for each standard error by which the voter separates
# the classes. Those that see everything start one step ahead.
_DECISIVENESS, _LEAST_VOTE = 0.5, 0.08
# With so many examples boosted trees join in, have half the say, and replace the forests.
_BOOSTING_FROM, _HALF_BOOSTED, _MAX_FOR_FORESTS = 60, 200, 1000
_ATTRIBUTE_EMPHASIS = 2.0  # A node table has few columns beside the evidence, but chosen ones.


class Resemblance(NamedTuple):
    """Higher values of `model` are more like the anomalies."""

    model: Model
    held_out: HeldOut


def fit_resemblance(graphs: Sequence[Examples]) -> Resemblance:
    """There must be an anomaly among the verdicts."""
    features, rows = graphs[0].described, pooled(_rows(one, _STAND_INS) for one in graphs)
    emphasis = np.array([_ATTRIBUTE_EMPHASIS if one.is_own_attribute else 1 for one in features])
    crowd = np.vstack([one.values(evenly(_crowd(one), _CROWD)) for one in graphs])
    some = rows.take(_of_each_class(rows.labels, _MAX_LINEAR_EXAMPLES))
    voters = _voters(some, features, emphasis, crowd)
    merits = [held_out(some, voter.above).separation for voter in voters]
    votes = special.softmax(_DECISIVENESS * (merits + (np.arange(len(voters)) < 2)))
    probits = votes @ special.ndtri([voter.above for voter in voters])
    skill = held_out(some, special.ndtr(probits))
    models = [
        (vote, one.model) for vote, one in zip(votes, voters, strict=True) if vote > _LEAST_VOTE
    ]

    normal = np.sum(rows.is_verdict & ~rows.labels)
    wanted = np.interp(normal, _NORMAL_FOR_MANY, (0, _MAX_STAND_INS)) / len(graphs)
    if (count := round(wanted / (1 + (skill.width / _RARE) ** 3))) > _STAND_INS:
        rows = pooled(_rows(one, count) for one in graphs)
    if (beyond := rows.weights.sum() - _BOOSTING_FROM) > 0:
        models.append((beyond / (_HALF_BOOSTED - _BOOSTING_FROM), boosted(rows)))
    # Each is scaled by its spread over the crowd and the anomalies, so that they can be added up.
    sample = np.vstack([crowd, some.values[some.labels][:_STAND_INS]]).T.copy()
    total = sum(vote for vote, _ in models)
    scaled = [(vote / total / (model(sample).std() + 1e-6), model) for vote, model in models]
    return Resemblance(summed(scaled), skill)


def _voters(rows: Rows, features: Sequence[Feature], emphasis: Array, crowd: Array) -> list[Voter]:
    """First those that see everything, then those of the attributes and of the surroundings."""
    everything = np.arange(len(features))
    voters = [linear_voter(rows, everything, emphasis, crowd)]
    if len(rows.labels) > _MAX_FOR_FORESTS:
        return voters
    voters.append(forest_voter(rows, everything, crowd, is_thorough=False))
    if rows.labels.sum() >= _TO_CHOOSE_A_VIEW:
        if len(own := np.flatnonzero([one.is_own_attribute for one in features])):
            voters.append(forest_voter(rows, own, crowd, is_thorough=True))
        if len(around := np.flatnonzero([not one.is_own for one in features])):
            voters.append(linear_voter(rows, around, emphasis, crowd))
    return voters


def _crowd(graph: Examples) -> Array:
    """If nearly all of the anomalies' peers are reviewed, the reviewed ones must do."""
    is_scarce = len(graph.peers) < _STAND_INS
    return np.append(graph.peers, graph.known.nodes) if is_scarce else graph.peers


def _rows(graph: Examples, stand_ins: int) -> Rows:
    known = graph.known.take(_of_each_class(graph.known.labels, _MAX_EXAMPLES))
    worth = _STAND_IN_WORTH + max(_ENOUGH_NORMAL - float(np.sum(~known.labels)), 0)
    worth += _MANY_WORTH * (stand_ins - _STAND_INS)
    guessed = evenly(graph.peers if len(graph.peers) else graph.others, stand_ins)
    return graph.rows(known, guessed, worth / stand_ins)


def _of_each_class(labels: Array, count: int) -> Array:
    return np.sort(np.append(*(evenly(np.flatnonzero(own), count) for own in (labels, ~labels))))
