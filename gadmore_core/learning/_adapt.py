"""A vote among the zero-shot ranking and six learners, weighted by their held-out accuracy."""

import numpy as np
from scipy import special

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.learning._known import KnownNodes
from gadmore_core.learning._learners import Examples, Prediction, forest, kernel_regression
from gadmore_core.learning._views import Views

# Anomalies are rare, so unlabelled nodes can stand in for normal ones. Together they count as
# this many known normal nodes.
_BACKGROUND_NODES, _BACKGROUND_WORTH = 300, 40
_ALARM_QUANTILE = 0.9
_ZERO_SHOT_BONUS = ((0.85, 1), (0, 4))  # log weight, rising over this range of AUROC
_ENOUGH_ANOMALIES = 5  # with fewer, the vote is mostly luck and cannot overturn the ranking
_DECISIVENESS = 1.0  # log weight gained for each standard error of advantage


def adapted_parts(views: Views, zero_shot: Array, known: KnownNodes) -> tuple[float, Array]:
    """The adapted scores are `weight * zero_shot + learned`. Returns `(weight, learned)`."""
    nodes, labels, is_known = _with_background(zero_shot, known)
    worth = np.where(is_known, 1, _BACKGROUND_WORTH / _BACKGROUND_NODES)
    if not labels.any():
        # All that is known is where the ranking raised false alarms, so their like is marked down.
        alarms = is_known & (zero_shot[nodes] > np.quantile(zero_shot, _ALARM_QUANTILE))
        alike = forest(views.features, Examples(nodes, 1.0 * alarms, worth + 3 * alarms)).scores
        return 1.0, -alike * np.maximum(zero_shot - np.median(zero_shot), 0)
    if labels.all():
        raise InvalidDataError("every node is labelled anomalous, so there is nothing to rank")

    # Balanced classes suit faint evidence; weighty normal nodes suit a sharp boundary.
    balance = labels.sum() / worth[~labels].sum()
    balanced = Examples(nodes, labels - 0.5, np.where(labels, 1, worth * balance))
    natural = balanced._replace(weights=worth)
    voters = [
        Prediction(zero_shot, zero_shot[nodes]),
        forest(views.own, natural),
        forest(views.everything, natural),
        forest(views.everything, balanced),
        forest(views.surroundings, balanced),
        kernel_regression(views.everything, balanced),
        kernel_regression(views.surroundings, balanced),
    ]
    votes = _votes([voter.held_out for voter in voters], labels)
    # In units of the zero-shot scores, so that their parts keep their meaning.
    unit = zero_shot.std() or 1
    learned = sum(
        vote * unit * (voter.scores - np.median(voter.scores)) / (voter.scores.std() or 1)
        for vote, voter in zip(votes[1:], voters[1:], strict=True)
    )
    return float(votes[0]), np.asarray(learned)


def _with_background(zero_shot: Array, known: KnownNodes) -> tuple[Array, Array, Array]:
    """The known nodes and evenly ranked others, chosen and ordered by score and not by id."""
    ranking = zero_shot.argsort(kind="stable")
    is_known = np.isin(ranking, known.nodes)
    others = np.flatnonzero(~is_known)
    count = min(_BACKGROUND_NODES, len(others))
    chosen = is_known.copy()
    chosen[others[(2 * np.arange(count) + 1) * len(others) // max(1, 2 * count)]] = True
    nodes = ranking[chosen]
    return nodes, np.isin(nodes, known.nodes[known.labels]), is_known[chosen]


def _votes(held_out: list[Array], labels: Array) -> Array:
    """The voters' weights. The zero-shot ranking comes first."""
    auroc = np.array([detection_metrics(scores, labels)["auroc"] for scores in held_out])
    # As a separation in standard deviations, whose standard error does not depend on its size.
    separation = 2**0.5 * special.ndtri(auroc.clip(0.001, 0.999))
    standard_error = np.sqrt(1 / labels.sum() + 1 / (~labels).sum())
    log_weights = _DECISIVENESS * separation / standard_error
    # Learners know only the sorts of anomaly that were labelled. So a zero-shot ranking that
    # finds those too is kept, for the sorts that were not.
    log_weights[0] += np.interp(auroc[0], *_ZERO_SHOT_BONUS)
    trust = min(1, labels.sum() / _ENOUGH_ANOMALIES)
    return trust * special.softmax(log_weights) + (1 - trust) * np.eye(len(held_out))[0]
