"""From the signals of events to their scores, with the same sort of combiner as nodes have."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import torch

from data_contracts.graph import Array
from gadmore_core.event_scoring._evidence import EventEvidence
from gadmore_core.event_scoring._export import TYPICAL
from gadmore_core.event_scoring._signals import EVENT_INPUTS
from gadmore_core.evidence import TRAITS
from gadmore_core.learning import surprises_of
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import filled
from gadmore_core.scoring import Combiner, CombinerSettings, TaskSample, pieces, sample_of

# Events are weighed alike in every graph. Weights that followed a graph's traits fitted the
# practice tasks better, and real exports worse.
_ANY_GRAPH = np.array([name == "events" for name in TRAITS], np.float32)
# The compiler knows these constants, and so unrolls the loops over them.
_NUM_MEMBERS, _NUM_PATTERNS = 4, 16
_ALL_PATTERNS = _NUM_MEMBERS * _NUM_PATTERNS
_LEAST_ODDS, _MOST_ODDS = np.float32(1e-15), np.float32(1e35)  # within the range of a float
_FEWEST_STEPS = 10
_CACHED_EVENTS = 128


def event_combiner(of_nodes: CombinerSettings, rng: torch.Generator) -> Combiner:
    """An untrained combiner of events, which trains for half as long as that of nodes.

    Longer training learns fine points of the generated worlds that real exports do not share.
    """
    settings = replace(
        of_nodes,
        members=_NUM_MEMBERS,
        patterns=_NUM_PATTERNS,
        width=4,
        steps=max(of_nodes.steps // 2, _FEWEST_STEPS),
        signal_noise=0.15,
        trait_noise=0.0,
        faint=0.0,
        false_alarms=0.001,
    )
    return Combiner(settings, rng, EVENT_INPUTS)


def event_sample(evidence: EventEvidence, labels: Array, rng: np.random.Generator) -> TaskSample:
    """What training needs from a practice task. `labels` are true for the attacks' events."""
    return sample_of(_surprises(evidence.inputs), EVENT_INPUTS, _ANY_GRAPH, labels, rng)


def flag_line(combiner: Combiner) -> float:
    """The score that about one innocent event in a thousand passed in practice."""
    return combiner.flag_margin(_ANY_GRAPH) or 0.0


def contributions(combiner: Combiner, inputs: Mapping[str, Array]) -> Array:
    """What each input adds to the scores of a few events, as `[inputs, events]`."""
    return np.array(list(combiner.contributions(_surprises(inputs), _ANY_GRAPH).values()))


def event_scores(combiner: Combiner, inputs: Mapping[str, Array]) -> Array:
    """Each event's log odds against a typical one, which is the sum of its contributions.

    An input has only 256 values, so its factor in each pattern's odds is looked up in a table.
    """
    route, columns = combiner.route(inputs, _ANY_GRAPH), list(inputs.values())
    by_step = pieces(torch.from_numpy(surprises_of(np.arange(256)))[:, None]).numpy()
    weights = route.patterns.reshape(len(route.patterns), -1, len(columns))
    logs = np.einsum("sk,pki->isp", by_step, weights).clip(np.log(_LEAST_ODDS), np.log(_MOST_ODDS))
    factors = np.exp(logs).astype(np.float32, order="C")
    priors = np.maximum(route.mixtures.sum(axis=0), _LEAST_ODDS).astype(np.float32)

    def scores_of(rows: slice) -> Array:
        odds = _odds(np.stack([column[rows] for column in columns]), factors, priors)
        return np.log(odds.clip(_LEAST_ODDS, _MOST_ODDS)).mean(axis=0)

    return filled(np.empty(len(columns[0]), np.float32), scores_of)


def _surprises(inputs: Mapping[str, Array]) -> dict[str, Array]:
    return {name: surprises_of(steps) for name, steps in inputs.items()}


@compiled(fastmath={"reassoc"})
def _odds(steps: Array, factors: Array, priors: Array) -> Array:
    """Each member's odds `[members, events]`, from `steps` that are `[inputs, events]`."""
    odds = np.empty((_NUM_MEMBERS, steps.shape[1]), np.float32)
    products = np.empty((_CACHED_EVENTS, _ALL_PATTERNS), np.float32)
    for first in range(0, steps.shape[1], _CACHED_EVENTS):
        count = min(_CACHED_EVENTS, steps.shape[1] - first)
        for event in range(count):
            for pattern in range(_ALL_PATTERNS):
                products[event, pattern] = priors[pattern]
        for column in range(len(steps)):
            for event in range(count):
                step = steps[column, first + event]
                if step != TYPICAL:
                    for pattern in range(_ALL_PATTERNS):
                        products[event, pattern] *= factors[column, step, pattern]
        for event in range(count):
            for member in range(_NUM_MEMBERS):
                total = np.float32(0)
                for pattern in range(_NUM_PATTERNS):
                    total += products[event, member * _NUM_PATTERNS + pattern]
                odds[member, first + event] = total
    return odds
