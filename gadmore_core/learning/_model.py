"""A sum of a linear term and some trees, which is the form of all that a lesson learns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from gadmore_core.learning._trees import Trees, add_trees, joined
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import over_blocks

_BLOCK_NODES = 2048


class Model(NamedTuple):
    """It reads a table `[features, nodes]` of bytes."""

    weights: Array  # [features]
    trees: Trees

    def __call__(
        self, table: Array, places: Array | None = None, extra: Array | None = None
    ) -> Array:
        """The value of each node.

        Args:
            table: The graph's features.
            places: Where each of the model's features is in `table`, if the two differ.
            extra: Further rows, which are numbered after those of `table`.
        """
        places = np.arange(len(self.weights)) if places is None else places
        extra = table[:0] if extra is None else extra
        total = np.zeros(table.shape[1], np.float32)
        over_blocks(
            lambda at: _add(at.start, table, extra, places, self.weights, *self.trees, total[at]),
            len(total),
            min_rows=8 * _BLOCK_NODES,
            width=8,
        )
        return total

    def tree_importance(self) -> Array:
        """Roughly how far each feature moves the trees' value. A tree's first splits count most."""
        features, _, values = self.trees
        moved = np.ptp(values, axis=1)[:, None] / np.arange(2, features.shape[1] + 2)
        return np.bincount(features[features >= 0], moved[features >= 0], len(self.weights))

    def state(self) -> dict[str, Array]:
        return {"weights": self.weights} | self.trees._asdict()

    @classmethod
    def restored(cls, state: Mapping[str, Array]) -> Self:
        """The compiled loops check no index, so a model from a file is checked here."""
        weights, trees = state["weights"], Trees(*(state[name] for name in Trees._fields))
        kinds = [array.dtype for array in (weights, *trees)]
        if not (
            kinds == [np.float32, np.int32, np.uint8, np.float32]
            and (weights.ndim, trees.features.ndim) == (1, 2)
            and trees.steps.shape == (*trees.features.shape, 3)
            and trees.values.shape == (len(trees.features), 256)
            and trees.features.max(initial=-1) < len(weights)
        ):
            raise InvalidDataError("it is damaged: its trees do not fit its features")
        return cls(weights, trees)


def summed(models: Sequence[tuple[float, Model]]) -> Model:
    """One model for the weighted sum of several."""
    trees = [
        model.trees._replace(values=np.float32(share) * model.trees.values)
        for share, model in models
    ]
    weights = np.array([share * model.weights for share, model in models], np.float32).sum(axis=0)
    return Model(weights, joined(trees))


@compiled()
def _add(
    first: int,
    table: Array,
    extra: Array,
    places: Array,
    weights: Array,
    features: Array,
    steps: Array,
    values: Array,
    total: Array,
) -> None:
    block, is_read = np.empty((len(places), _BLOCK_NODES), np.uint8), weights != 0
    for feature in features.ravel():
        if feature >= 0:
            is_read[feature] = True
    for begin in range(0, len(total), _BLOCK_NODES):
        own = total[begin : begin + _BLOCK_NODES]
        for feature in np.flatnonzero(is_read):
            place, weight, copy = places[feature], weights[feature], block[feature]
            row = (table[place] if place < len(table) else extra[place - len(table)])[
                first + begin :
            ]
            for node in range(len(own)):
                copy[node] = row[node]
                own[node] += weight * np.float32(row[node])
        add_trees(block, features, steps, values, own)
