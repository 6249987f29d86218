"""In a table of entities, an edge is no event. It stands for the values that two nodes share."""

import numpy as np
import pandas as pd
from scipy import sparse

from data_contracts import spelling
from data_contracts.graph import Array, Graph
from data_contracts.sharing import are_linking, num_sharers
from data_contracts.wording import listed

_MAX_VALUES = 5


class SharedValues:
    """The values and the events behind a graph's edges."""

    def __init__(self, graph: Graph) -> None:
        self._entities, self._columns = graph.event_ends[0], graph.records.identifiers
        self._codes = [column.codes() for column in self._columns]
        self._is_linking = np.zeros(len(self._entities), dtype=bool)
        self._held = []  # for each column, [num_nodes, levels], 1 for a value that makes edges
        for column, codes in zip(self._columns, self._codes, strict=True):
            rows = are_linking(self._entities, codes)
            self._is_linking |= rows
            entries = (rows[rows], (self._entities[rows], codes[rows]))
            held = sparse.csr_array(entries, (graph.num_nodes, len(column.levels)))
            self._held.append(held.astype(np.int32))
        self._all_held = sparse.hstack(self._held, format="csr")
        self._holders = self._all_held.T.tocsr()

    def edges_of(self, members: Array) -> pd.DataFrame:
        """The edges that touch a member. `weight` is how many values each stands for."""
        shared = (self._all_held[members] @ self._holders).tocoo()
        source, target = np.sort([members[shared.row], shared.col], axis=0)
        edges = pd.DataFrame({"source": source, "target": target, "weight": shared.data})
        return edges[source != target].drop_duplicates()

    def described(self, one: int, other: int) -> str:
        """What two linked nodes share, as in `device D1, ip 10.0.0.7`."""
        cells = []
        for column, held in zip(self._columns, self._held, strict=True):
            own = (held.indices[held.indptr[node] : held.indptr[node + 1]] for node in (one, other))
            cells += [spelling.named_cell(column, code) for code in np.intersect1d(*own)]
        return listed(cells, _MAX_VALUES)

    def most_telling(self, events: Array, weight: Array) -> Array:
        """A case's events, with shared values first, and the members taking turns."""
        entities, inside = self._entities[events], np.zeros(len(events), dtype=bool)
        for codes in self._codes:
            inside |= np.append(num_sharers(entities, codes[events]) > 1, False)[codes[events]]
        rank = np.where(inside, 0, np.where(self._is_linking[events], 1, 2))
        order = np.lexsort((-weight[events], rank))
        turn = pd.Series(order).groupby(entities[order]).cumcount().to_numpy()
        return events[order[np.lexsort((turn, rank[order]))]]
