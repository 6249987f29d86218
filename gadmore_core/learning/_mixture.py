"""How what was learned joins the zero-shot score.

An anomaly is either of a sort that reviewers have confirmed, or of a sort that only the zero-shot
score knows, and the likelier of the two decides. So a node rises if it resembles the confirmed
cases, and a flagged node stays flagged though it does not.

Scores are in flag margins above the median here, so the flag line is at 1.
"""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.learning._held_out import USUAL_WIDTH, HeldOut, relative_odds

_EVEN_ODDS, _STEEPNESS = 1.25, 3.8  # the score that has even odds, and the log odds for each unit
_KNOTS = 48
# The zero-shot score is not trusted if it found the first share of the confirmed anomalies, and is
# fully trusted if it found the second. It starts with the credit of a few finds.
_FOUND, _PRIOR_FINDS = (0.4, 0.75), 2
# It also keeps its say if the confirmed sort is rare, since there is then room for both.
_RARE_AND_COMMON = (0.02, 0.1)  # widths
_LEAST_SAY = 0.1
# With so many confirmed anomalies its say is halved, and with so many even its flags count half.
_WELL_COVERED, _FULLY_COVERED = 20, 400
# Each of these is reached by half once so many anomalies are confirmed.
_TOP_ODDS, _HALF_THE_ODDS = 10.0, 12  # those of the node that is most like them
_NEW_FLAGS, _HALF_THE_FLAGS = 3.5, 25  # for each flag of a zero-shot score that is trusted
_MAX_TYPICAL_ODDS = 0.06  # A vague lesson must not lift every node over the flag line.
_SHARP = 0.1  # a width


class Mixture(NamedTuple):
    """The odds that each resemblance adds, and what becomes of the zero-shot score."""

    resemblance: Array  # [knots], ascending
    added: Array  # [knots]
    # The slope of the zero-shot score above the flag line, and a factor on its odds.
    zero_shot: Array

    def odds(self, resemblance: Array) -> Array:
        return np.interp(resemblance, self.resemblance, self.added)

    def combined(self, above: Array, added: Array) -> Array:
        """The new scores, from the old ones and from the odds that resemblance adds."""
        say, kept = self.zero_shot
        # With little say, a score only tells which nodes are flagged.
        own = kept * _odds_of(1 + (above - 1) * np.where(above > 1, say, 1 / say))
        odds = np.sqrt(np.hypot(own**2, added**2))  # a smooth maximum
        return (odds + np.log(-np.expm1(-odds))) / _STEEPNESS + _EVEN_ODDS


def _odds_of(above: Array) -> Array:
    """They grow only linearly beyond even odds."""
    logs = _STEEPNESS * (above - _EVEN_ODDS)
    return np.maximum(logs, 0) + np.log1p(np.exp(-np.abs(logs)))


def fit_mixture(resemblance: Array, above: Array, confirmed: Array, held_out: HeldOut) -> Mixture:
    """Weigh the two sorts against each other.

    Args:
        resemblance: Of all the nodes whose role has a confirmed anomaly.
        above: The zero-shot scores of a sample of those nodes.
        confirmed: The zero-shot scores of the confirmed anomalies.
        held_out: How sharp the resemblance is.
    """
    usual, own, count = _odds_of(above).mean(), _odds_of(confirmed), len(confirmed)
    found = (np.sum(own / (own + 2 * usual)) + _PRIOR_FINDS) / (count + _PRIOR_FINDS)
    trust, width = np.interp(found, _FOUND, (0, 1)), held_out.width
    rarity = np.interp(np.log(width), np.log(_RARE_AND_COMMON), (1, 0))
    say = max(max(trust, rarity) / (1 + (count / _WELL_COVERED) ** 2), _LEAST_SAY)

    earned = _TOP_ODDS * count / (count + _HALF_THE_ODDS)
    # The zero-shot flags tell roughly how many anomalies there are. Only a lesson that is sharp
    # where they are blind may raise far more nodes.
    restraint = trust if held_out.width_in_normal < _SHARP else 1
    flagged = max(float(np.mean(above > 1)), USUAL_WIDTH / 2)
    flagged *= _NEW_FLAGS * count / (count + _HALF_THE_FLAGS)
    earned *= min(1, _odds_of(np.ones(1))[0] / relative_odds(flagged, width) / earned) ** restraint
    top = min(earned, _MAX_TYPICAL_ODDS / relative_odds(0.5, width))
    kept = 1 / (1 + (count / _FULLY_COVERED) ** 4)
    if held_out.width_in_normal < min(width, _SHARP):
        # The lesson is sharp, and raises many nodes only because anomalies are common. So both
        # odds are lowered alike, which keeps their order.
        kept *= top / min(earned, _MAX_TYPICAL_ODDS / relative_odds(0.5, held_out.width_in_normal))
    knots, outranked_by = _knots(resemblance)
    return Mixture(knots, top * relative_odds(outranked_by, width), np.array([say, kept]))


def _knots(values: Array) -> tuple[Array, Array]:
    """Some of the values, most densely near the highest, and the share that lies above each."""
    ordered, count = np.sort(values), len(values)
    places = np.append(count - np.geomspace(1, count, _KNOTS), np.linspace(0, count - 1, _KNOTS))
    knots = np.unique(ordered[places.round().astype(int)])
    middle = (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2
    return knots.astype(np.float64), 1 - middle / count
