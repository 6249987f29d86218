"""What the confirmed anomalies have taught: the odds that a node is another of their sort."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from gadmore_core.learning._examples import Examples, evenly
from gadmore_core.learning._features import Features
from gadmore_core.learning._mixture import Mixture, fit_mixture
from gadmore_core.learning._model import Model
from gadmore_core.learning._resemblance import fit_resemblance
from gadmore_core.settings import prefixed, within

_SAMPLE, _TYPICAL_SAMPLE = 20_000, 200  # nodes
_ARRAYS = ("keys", "typical", "roles", "in_role")


class Confirmed(NamedTuple):
    """Its model reads features by `keys`. An export that lacks one gets its `typical` value."""

    keys: Array
    typical: Array
    roles: Array  # by key, those in which no anomaly was confirmed
    in_role: Array  # for each of those, a factor on the odds
    model: Model
    mixture: Mixture

    def resemblance(self, features: Features) -> Array:
        """The model's value for each node of any graph."""
        known = {key: place for place, key in enumerate(features.keys.tolist())}
        places = np.array([known.get(key, -1) for key in self.keys.tolist()], np.int64)
        values, which = np.unique(self.typical[places < 0], return_inverse=True)
        places[places < 0] = len(features.keys) + which
        return self.model(
            features.table, places, values[:, None].repeat(len(features.role), axis=1)
        )

    def odds(self, features: Features, resemblance: Array) -> Array:
        in_role = dict(zip(self.roles.tolist(), self.in_role, strict=True))
        factors = np.array([in_role.get(key, 1.0) for key in features.role_keys])
        return self.mixture.odds(resemblance) * factors[features.role]

    def state(self) -> dict[str, Array]:
        state = {name: getattr(self, name) for name in _ARRAYS}
        return (
            state
            | prefixed("model", self.model.state())
            | prefixed("mixture", self.mixture._asdict())
        )

    @classmethod
    def restored(cls, state: Mapping[str, Array]) -> Self:
        keys, typical, roles, in_role = (state[name] for name in _ARRAYS)
        model = Model.restored(within("model", state))
        if not (model.weights.shape == typical.shape == keys.shape and typical.dtype == np.uint8):
            raise InvalidDataError("it is damaged: what it learned does not fit its features")
        return cls(keys, typical, roles, in_role, model, Mixture(**within("mixture", state)))


def fit_confirmed(graphs: Sequence[Examples]) -> tuple[Confirmed, list[Array]]:
    """Also gives the resemblance of each graph's nodes. Some graph must have a known anomaly."""
    model, held_out = fit_resemblance(graphs)
    resemblances = [model(one.features.table, one.places, one.extra) for one in graphs]
    pairs = [pair for pair in zip(graphs, resemblances, strict=True) if len(pair[0].anomalies)]
    mixture = fit_mixture(
        np.concatenate([values[one.like_anomalies] for one, values in pairs]),
        np.concatenate([one.above[_some(one, one.peers)] for one, _ in pairs]),
        np.concatenate([one.above[one.anomalies] for one, _ in pairs]),
        held_out,
    )
    first, in_role = graphs[0], _role_factors(pairs, mixture)
    keys = np.append(first.features.keys, np.zeros(len(first.extra), np.int64))[first.places]
    some = evenly(first.others if len(first.others) else first.known.nodes, _TYPICAL_SAMPLE)
    typical = first.values(some).mean(axis=0).round().astype(np.uint8)
    roles, factors = np.array(list(in_role), np.int64), np.array(list(in_role.values()), float)
    return Confirmed(keys, typical, roles, factors, model, mixture), resemblances


def _some(graph: Examples, nodes: Array) -> Array:
    """A sample, which an anomaly keeps from being empty."""
    return np.append(evenly(nodes, _SAMPLE), graph.anomalies[0])


def _role_factors(pairs: Sequence[tuple[Examples, Array]], mixture: Mixture) -> dict[int, float]:
    """A role without a confirmed anomaly is marked down by how many it should have had by now."""
    expected: Counter[int] = Counter()
    has_cases = set()
    for graph, resemblance in pairs:
        features, some = graph.features, _some(graph, graph.others)
        has_cases |= set(features.role_keys[features.role[graph.anomalies]].tolist())
        odds = mixture.odds(resemblance[some])
        share = np.bincount(features.role[some], odds, len(features.role_keys))
        share *= len(graph.anomalies) / odds[graph.like_anomalies[some]].sum()
        expected.update(dict(zip(features.role_keys.tolist(), share, strict=True)))
    return {key: 1 / (1 + count) for key, count in expected.items() if key not in has_cases}
