"""Which of a node's own features stand out, in the user's columns and units."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse, special

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import Column
from data_contracts.wording import counted, listed
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.features import Attributes, dense, for_all_nodes, is_bag_of_words
from gadmore_core.numerics.parallel import over_blocks

_SAMPLE = 4000  # nodes, to judge how rare a value is when choosing the column to name
_MAX_NEIGHBOURS = 256


def feature_phrases(analysed: AnalysedGraph) -> "WordPhrases | ColumnPhrases":
    """Choose how to describe the graph's attributes: as words, or as a table's columns."""
    graph = analysed.graph
    columns = graph.records.node_columns
    if is_bag_of_words(graph.x):
        return WordPhrases(analysed, Attributes(graph.x), lambda i: f"feature {i}")
    table = analysed.attributes[0]
    if table.x.shape[1] == len(columns) and not graph.x.shape[1] and is_bag_of_words(table.x):
        return WordPhrases(analysed, table, lambda i: columns[i].name)
    own = [Column(f"feature {i}", "number", values) for i, values in enumerate(dense(graph.x).T)]
    return ColumnPhrases(analysed, [*own, *columns])


def _neighbours(analysed: AnalysedGraph, node: int) -> Array:
    adjacency = analysed.adjacency
    return adjacency.indices[adjacency.indptr[node] : adjacency.indptr[node + 1]]


def _further_away(analysed: AnalysedGraph, node: int) -> str | None:
    """A node whose neighbours have no attributes was compared only with the nodes beyond them."""
    rows = analysed.attributes[0].listed
    if rows is None or rows[_neighbours(analysed, node)].any():
        return None
    return "is unlike the nodes that share its neighbours"


def _squashed(sample: Array, values: Array) -> Array:
    """Roughly each value's quantile in the sample, less a half, without the cost of a search."""
    known = sample[~np.isnan(sample)] if not np.isnan(sample).all() else np.zeros(1)
    centre = np.median(known)
    distances = np.abs(known - centre)
    offsets = np.nan_to_num(values - centre)
    unit = np.median(distances[distances > 0]) if distances.any() else 1
    return offsets / (np.abs(offsets) + unit) / 2


class WordPhrases:
    """For many mostly empty columns, where what matters is which ones a node has."""

    def __init__(
        self, analysed: AnalysedGraph, words: Attributes, name: Callable[[int], str]
    ) -> None:
        self._analysed, self._name, self._listed = analysed, name, words.listed
        x = sparse.csr_array(words.x)
        self._count = for_all_nodes(np.diff(x.indptr), words.listed, fill=0)
        parts = (np.ones(x.nnz, np.float32), x.indices, np.append(0, self._count.cumsum()))
        self._has = sparse.csr_array(parts, (len(self._count), x.shape[1]))
        self._frequency = np.bincount(x.indices, minlength=x.shape[1])

    def own(self, nodes: Array) -> list[str | None]:
        count = self._count.astype(float)
        if self._listed is not None:
            count[~self._listed] = np.nan
        typical = self._analysed.peers.typical(count)
        phrases: list[str | None] = []
        for node in nodes:
            words = self._has.indices[self._has.indptr[node] : self._has.indptr[node + 1]]
            rarest = words[self._frequency[words].argsort(kind="stable")[:2]]
            usual = self._analysed.peers.compared(node, f"{typical(node):,.0f}")
            rare = f" (the rarest: {listed(map(self._name, rarest))})" if len(words) else ""
            phrases.append(f"has {counted(len(words), 'feature')} set, {usual}{rare}")
        return phrases

    def against_neighbours(self, nodes: Array) -> list[str | None]:
        adjacency = self._analysed.adjacency
        is_linked = np.diff(adjacency.indptr) > 0
        if self._listed is not None:
            is_linked = self._listed & (adjacency @ self._listed > 0)
        linked = np.flatnonzero(is_linked)
        typical = np.median(self._overlap(linked[:: 1 + len(linked) // 200])) if len(linked) else 0
        return [
            f"its features overlap its neighbours' by {spelling.share(overlap)}, "
            f"against {spelling.share(typical)} for a typical node"
            if is_linked[node] and overlap < 0.95 * typical
            else _further_away(self._analysed, node)
            for node, overlap in zip(nodes, self._overlap(nodes), strict=True)
        ]

    def _overlap(self, nodes: Array) -> Array:
        """The features that a node and a neighbour both have, of those that either has."""
        links = self._analysed.adjacency[nodes]
        both = ((links @ self._has) * self._has[nodes]).sum(axis=1)
        others = links.sum(axis=1) if self._listed is None else links @ self._listed
        either = others * self._count[nodes] + links @ self._count - both
        return both / np.maximum(either, 1)


class ColumnPhrases:
    """Describes a node by the `columns` in which it differs most from its peers."""

    def __init__(self, analysed: AnalysedGraph, columns: Sequence[Column]) -> None:
        self._analysed, self._columns = analysed, columns
        self._typical = [analysed.peers.typical(column.values) for column in columns]
        self._shares: dict[int, Array] = {}
        # For each column, the nodes that have a row in it, or None if all do.
        self._listed: list[Array | None] = [None] * analysed.graph.x.shape[1]
        self._listed += [analysed.listed] * len(analysed.graph.records.node_columns)

    def own(self, nodes: Array) -> list[str | None]:
        if not self._columns:
            return [None] * len(nodes)
        oddity = self._by_column(lambda index: self._oddity(index, nodes), len(nodes))
        phrases: list[str | None] = []
        oddest = np.argsort(-oddity, axis=0, kind="stable")[:2]
        is_named = np.take_along_axis(oddity, oddest, axis=0) >= np.maximum(
            0.7 * oddity.max(axis=0), 1e-9
        )
        wanted = [index for index in np.unique(oddest[is_named]) if self._is_ordered(index)]
        over_blocks(  # so that the medians of long columns are found side by side
            lambda some: [self._typical[index](nodes[0]) for index in wanted[some]],
            len(wanted),
            self._analysed.graph.num_nodes,
        )
        for node, named in zip(nodes, np.where(is_named, oddest, -1).T.tolist(), strict=True):
            phrases.append(
                ", and ".join(self._own_phrase(i, node) for i in named if i >= 0) or None
            )
        return phrases

    def against_neighbours(self, nodes: Array) -> list[str | None]:
        if not self._columns:
            return [None] * len(nodes)
        adjacency = self._analysed.adjacency
        links = adjacency[nodes]
        around = np.split(links.indices, links.indptr[1:-1])
        around = [own[:: 1 + len(own) // _MAX_NEIGHBOURS] for own in around]
        row = np.repeat(np.arange(len(nodes)), list(map(len, around)))
        others, column = np.unique(np.concatenate(around), return_inverse=True)
        pairs = sparse.csr_array((np.ones(len(row)), (row, column)), (len(nodes), len(others)))
        gaps = self._by_column(lambda index: self._gap(index, nodes, others, pairs), len(others))
        return [
            self._neighbour_phrase(own.argmax(), node)
            if own.max() > 0
            else _further_away(self._analysed, node)
            for node, own in zip(nodes, gaps.T, strict=True)
        ]

    def _by_column(self, judge: Callable[[int], Array], num_cells: int) -> Array:
        def of_some(some: slice) -> list[Array]:
            return [judge(index) for index in range(some.start, some.stop)]

        return np.concatenate(over_blocks(of_some, len(self._columns), num_cells))

    def _of_listed(self, index: int, cells: Array) -> Array:
        """A column's cells without those of the nodes that have no row."""
        rows = self._listed[index]
        return cells if rows is None else cells[rows]

    def _sample(self, index: int, cells: Array) -> Array:
        cells = self._of_listed(index, cells)
        return cells[:: 1 + len(cells) // _SAMPLE]

    def _is_ordered(self, index: int) -> bool:
        return self._columns[index].kind not in ("category", "boolean")

    def _share(self, index: int, values: Array) -> Array:
        """The share of the rows with each of these categories or, in numbers, an empty cell."""
        ordered = self._is_ordered(index)

        def codes(cells: Array) -> Array:
            return np.where(np.isnan(cells), 0, 1 if ordered else cells + 1).astype(np.int64)

        if index not in self._shares:
            cells = self._of_listed(index, self._columns[index].values)
            self._shares[index] = np.bincount(codes(cells)) / len(cells)
        return self._shares[index][codes(values)]

    def _position(self, sample: Array, values: Array) -> Array:
        """Among the known values of the sample, in (0, 1)."""
        sample = np.sort(sample[~np.isnan(sample)])
        order = values.argsort()  # searching in order mispredicts far fewer branches
        ordered, below = values[order], np.empty(len(values))
        below[order] = sample.searchsorted(ordered, "left") + sample.searchsorted(ordered, "right")
        return (below + 1) / (2 * len(sample) + 2)

    def _oddity(self, index: int, nodes: Array) -> Array:
        """In standard deviations of a normal distribution that is as rare. 0 without a row."""
        rows = self._listed[index]
        if rows is None:
            return self._oddity_of_rows(index, nodes)
        return for_all_nodes(self._oddity_of_rows(index, nodes[rows[nodes]]), rows[nodes], fill=0)

    def _oddity_of_rows(self, index: int, nodes: Array) -> Array:
        cells, peers = self._columns[index].values, self._analysed.peers
        if peers and self._is_ordered(index):
            cells = peers.standardised(cells)
        values, sample = cells[nodes], self._sample(index, cells)
        empty = np.isnan(values)
        if not self._is_ordered(index) or np.isnan(sample).all():
            rarity = self._share(index, values) / np.median(self._share(index, sample))
            return np.maximum(-special.ndtri(np.minimum(rarity, 1) / 2) - 0.7, 0)
        distances = np.abs(sample - (centre := np.nanmedian(sample)))
        unit = distances[distances > 0].mean() if (distances > 0).any() else 1
        far = np.log1p(np.abs(values - centre) / unit)  # tells apart those beyond the sample
        oddity = np.abs(special.ndtri(self._position(sample, values))) * (far > 0) + far / 2
        if empty.any():
            oddity[empty] = -special.ndtri(self._share(index, values[empty]) / 2)
        return np.maximum(oddity - 0.7, 0)

    def _own_phrase(self, index: int, node: int) -> str:
        column = self._columns[index]
        value = column.values[node]
        own = spelling.named_cell(column, value)
        if np.isnan(value) or not self._is_ordered(index):
            share = self._share(index, column.values[[node]])[0]
            whole = "nodes" if self._listed[index] is None else "listed nodes"
            return f"has {own}, as do {spelling.share(share)} of {whole}"
        typical = spelling.cell(column, self._typical[index](node))
        return f"has {own}, {self._analysed.peers.compared(node, typical)}"

    def _gap(self, index: int, nodes: Array, others: Array, pairs: sparse.csr_array) -> Array:
        """How much further each node is from its neighbours than from nodes at large."""
        cells = self._columns[index].values
        own, theirs = cells[nodes], cells[others]
        known = ~np.isnan(theirs)
        count = np.diff(pairs.indptr) if known.all() else pairs @ known
        if self._is_ordered(index):
            position = _squashed(self._sample(index, cells), np.append(own, theirs))
            total = position[: len(own)] * count - pairs @ (position[len(own) :] * known)
        else:
            same = theirs[pairs.indices] == own.repeat(np.diff(pairs.indptr))
            total = 0.6 * (count - np.diff(np.append(0, same.cumsum())[pairs.indptr]))
        return np.abs(total).round(9) * ~np.isnan(own) / np.maximum(count, 1)

    def _neighbour_phrase(self, index: int, node: int) -> str:
        column, rows = self._columns[index], self._listed[index]
        around, noun = _neighbours(self._analysed, node), "neighbour"
        if rows is not None and not rows[around].all():
            around, noun = around[rows[around]], "listed neighbour"
        theirs = column.values[around]
        own = spelling.named_cell(column, column.values[node])
        if self._is_ordered(index):
            theirs = np.sort(theirs[~np.isnan(theirs)])
            middle = spelling.cell(column, theirs[(len(theirs) - 1) // 2])
            return f"has {own}, where its neighbours have {middle}"
        unlike = (theirs != column.values[node]).sum()
        return f"has {own}, unlike {unlike:,} of {counted(len(theirs), noun)}"
