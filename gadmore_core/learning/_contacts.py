"""The verdicts on a node's neighbours and lockstep partners, as further features."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.evidence import EvidenceTable
from gadmore_core.learning._known import KnownNodes
from gadmore_core.numerics.compiled import compiled

_FOLDS = 5
_DOUBT = 0.3  # of the usual weight of a contact; so much of no verdict tempers each share
_STEPS_PER_LOG = 30
FEATURES_PER_RELATION = 3


class Contacts:
    """The ways in which nodes touch: as neighbours, through a neighbour, and as partners."""

    def __init__(self, adjacency: sparse.csr_array, evidence: EvidenceTable) -> None:
        self.neighbours, self.partners = adjacency, _partners(evidence)
        self._relations = [
            (links, 1 / np.maximum(np.diff(links.indptr), 1).astype(np.float32))
            for links in (self.neighbours, self.partners)
        ]

    def features(self, known: KnownNodes) -> Array:
        """`[features, num_nodes]`: the share of anomalies among contacts, and each class's weight.

        A reviewed node sees only the verdicts of other folds. Leaving out just its own would not
        do: among the customers of one shop, the anomalous ones would all see one anomaly fewer.
        `known` is in an order that does not depend on the labels.
        """
        num_nodes, share = self.neighbours.shape[0], known.labels.mean()
        fold = np.arange(len(known.nodes)) % _FOLDS
        out = np.empty((len(self._relations), 2, FEATURES_PER_RELATION, num_nodes), np.uint8)
        for (links, inverse), own in zip(self._relations, out, strict=True):
            graph = (links.indptr, links.indices, inverse)
            weights = _reached(*graph, known.nodes, known.labels.astype(np.int64), fold)
            for step, rows in zip(weights, own, strict=True):
                total = step[:: 1 + num_nodes // 50_000].sum(axis=1)
                doubt = _DOUBT * np.median(total[total > 0]) if total.any() else _DOUBT
                _encode(step, float(doubt), float(share), rows)
        return out.reshape(-1, num_nodes)


def _partners(evidence: EvidenceTable) -> sparse.csr_array:
    """Links between the nodes that share in some evidence, whichever of them named the other."""
    num_nodes, pairs = len(evidence.triangles), [np.empty((2, 0), np.int32)]
    for signal in evidence.signals.values():
        if signal.partner is not None:
            nodes = np.flatnonzero((signal.partner >= 0) & (signal.surprise > 0))
            pairs.append(np.stack([nodes, signal.partner[nodes]]).astype(np.int32))
    ends = np.hstack(pairs)
    ends = ends[:, ends[0] != ends[1]]
    both_ways = np.hstack([ends, ends[::-1]])
    return sparse.csr_array((np.ones(both_ways.shape[1], bool), both_ways), (num_nodes, num_nodes))


@compiled()
def _reached(
    starts: Array, others: Array, inverse: Array, nodes: Array, labels: Array, fold: Array
) -> Array:
    """`[steps, num_nodes, classes]`, the weight of the verdicts one and two links away.

    A verdict is divided among the links that it passes, so a hub says little about anyone.
    """
    weights = np.zeros((2, len(inverse), 2), np.float32)
    near = np.zeros((len(inverse), _FOLDS, 2), np.float32)
    is_reached = np.zeros(len(inverse), np.bool_)
    for index, node in enumerate(nodes):
        for other in others[starts[node] : starts[node + 1]]:
            near[other, fold[index], labels[index]] += np.sqrt(inverse[node])
            is_reached[other] = True
    kept = np.float32(1 - 1 / _FOLDS)  # so that other nodes see as much as reviewed ones do
    for middle in np.flatnonzero(is_reached):
        normal, anomalous = near[middle, :, 0].sum() * kept, near[middle, :, 1].sum() * kept
        weights[0, middle, 0], weights[0, middle, 1] = normal, anomalous
        for other in others[starts[middle] : starts[middle + 1]]:
            weights[1, other, 0] += normal * inverse[middle]
            weights[1, other, 1] += anomalous * inverse[middle]
    for index, node in enumerate(nodes):
        weights[:, node] = 0
        for seen in range(_FOLDS):
            if seen != fold[index]:
                for label in range(2):
                    weights[0, node, label] += near[node, seen, label]
                    for middle in others[starts[node] : starts[node + 1]]:
                        weights[1, node, label] += near[middle, seen, label] * inverse[middle]
    for node in range(len(inverse)):
        for step in range(2):
            for label in range(2):
                weights[step, node, label] *= np.sqrt(inverse[node])
    return weights


@compiled(error_model="numpy")
def _encode(weights: Array, doubt: float, share: float, out: Array) -> None:
    out[0], out[1:] = int(255 * share), 0
    for node in range(len(weights)):
        normal, anomalous = weights[node, 0], weights[node, 1]
        if normal + anomalous > 0:
            out[0, node] = int(255 * (anomalous + doubt * share) / (normal + anomalous + doubt))
            out[1, node] = int(min(_STEPS_PER_LOG * np.log1p(anomalous / doubt), 255))
            out[2, node] = int(min(_STEPS_PER_LOG * np.log1p(normal / doubt), 255))
