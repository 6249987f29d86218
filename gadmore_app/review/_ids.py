"""From ids to nodes and back, without a pass over all the ids for each page."""

from collections.abc import Sequence

import numpy as np

from data_contracts.graph import Array
from gadmore_core.findings.cases import Casebook
from gadmore_core.learning import positions_of


class Ids:
    """Remembers each id that was shown or looked up."""

    def __init__(self, book: Casebook) -> None:
        self._book = book
        self._nodes: dict[str, int] = {}

    def names(self, nodes: Array) -> list[str]:
        """The ids of these nodes as text."""
        names = self._book.names(nodes)
        self._nodes.update(zip(names, nodes.tolist(), strict=True))
        return names

    def nodes(self, names: Sequence[str]) -> Array:
        """-1 for an id that this export does not have."""
        if new := [name for name in names if name not in self._nodes]:
            found = positions_of(new, self._book.graph.node_ids)
            self._nodes.update(zip(new, found.tolist(), strict=True))
        return np.array([self._nodes[name] for name in names], np.int64)
