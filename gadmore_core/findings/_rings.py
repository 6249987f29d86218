"""Suspicious nodes that belong together: a dense group, a crew in lockstep, or one chain."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from data_contracts.graph import Array
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.scoring.assessment import Assessment

_MIN_MEMBERS = 3
_MIN_DENSE_MEMBERS = 4
_MEMBER_EVIDENCE, _GROUP_EVIDENCE = 0.5, 0.6  # shares of what it takes to be flagged
_PARTNER_EVIDENCE = 0.2  # the same, for the kind that ties a node to its partner
_PARTNER_SURPRISE = 2.5  # the least that the tying signal itself must have
_MIN_DENSITY = 0.3  # between the two ends' other neighbours
_MIN_TIES, _MIN_LOYALTY = 0.7, 0.1  # shares of a group, and of a latecomer's own neighbours
_MAX_LINKS = 512  # a node with more among the suspects is a hub, and no member
_BLOCK_ROWS = 256


class Rings(NamedTuple):
    """Which ring each node is in, and the size of each ring."""

    number: Array  # [num_nodes], from 1 in order of the best member's score; 0 for none
    members: Array  # by number
    links: Array  # by number, between members

    def extended(self, later: "Rings") -> "Rings":
        """These rings as they are, followed by those of `later` that share no member with them."""
        is_new = np.bincount(later.number, self.number > 0) == 0
        is_new[0] = False
        renumbered = (len(self.members) - 1 + is_new.cumsum()) * is_new
        return Rings(
            self.number + renumbered[later.number],
            np.append(self.members, later.members[is_new]),
            np.append(self.links, later.links[is_new]),
        )


def rings_of(analysed: AnalysedGraph, assessment: Assessment) -> Rings:
    """A ring has a member above the flag line, and may have others that do not."""
    scores, adjacency = assessment.scores, analysed.adjacency
    median, line = assessment.median, assessment.flag_line
    needed = line - median
    is_member = scores - median > _MEMBER_EVIDENCE * needed
    dense = _dense_groups(adjacency, assessment, needed)
    is_member[dense] = True
    ties = np.hstack([dense, _partners(assessment, is_member, needed)])
    # A partner that is no suspect itself still joins those who share it.
    suspects = np.flatnonzero(is_member)
    late = _latecomers(adjacency, suspects, _components(ties, len(scores)))
    # The parts of a ring are joined first, since a bystander may be tied to most of a small part.
    ties = np.hstack([ties, late[:, is_member[late[0]]]])
    late = _latecomers(adjacency, suspects, _components(ties, len(scores)))
    is_member[late] = True
    component = _components(np.hstack([ties, late]), len(scores))
    component[~is_member] = component.max() + 1
    is_ring = (np.bincount(component) >= _MIN_MEMBERS) & (np.bincount(component, scores > line) > 0)
    members = np.flatnonzero(is_ring[component] & is_member)
    members = members[np.argsort(-scores[members], kind="stable")]
    rings, first = np.unique(component[members], return_index=True)
    numbers = np.zeros(len(is_ring), dtype=np.int64)
    numbers[rings[first.argsort()]] = np.arange(len(rings)) + 1
    number = numbers[component]

    one, other = number[members][np.stack(adjacency[members][:, members].tocoo().coords)]
    return Rings(
        number, np.bincount(number), np.bincount(one[one == other], None, len(rings) + 1) // 2
    )


def _partners(assessment: Assessment, is_suspect: Array, needed: float) -> Array:
    """Links `[2, links]` from suspects to those who share the evidence that raised them."""
    suspects, links = np.flatnonzero(is_suspect), [np.empty((2, 0), dtype=np.int64)]
    for signal in assessment.evidence.signals.values() if assessment.evidence else ():
        if signal.partner is not None:
            part, partner = assessment.parts[signal.kind], signal.partner[suspects]
            counts = (partner >= 0) & (signal.surprise[suspects] > _PARTNER_SURPRISE)
            # A node that overlaps a little with a ring has far less evidence than its members.
            least = np.maximum(_PARTNER_EVIDENCE * needed, _MEMBER_EVIDENCE * part[partner])
            counts &= part[suspects] > least
            links.append(np.stack([suspects[counts], partner[counts]]))
    return np.hstack(links)


def _components(links: Array, num_nodes: int) -> Array:
    joined = sparse.csr_array((np.ones(links.shape[1]), links), (num_nodes, num_nodes))
    return csgraph.connected_components(joined, directed=False)[1]


def _dense_groups(adjacency: sparse.csr_array, assessment: Assessment, needed: float) -> Array:
    """The links `[2, links]` of groups whose density gives much of the `needed` score."""
    if "groups" not in assessment.parts:
        return np.empty((2, 0), dtype=np.int64)
    evidence = assessment.parts["groups"]
    links = _dense_links(adjacency, np.flatnonzero(evidence > _MEMBER_EVIDENCE * needed))
    component = _components(links, len(evidence))
    size = np.bincount(component)
    is_strong = np.bincount(component, evidence) / size > _GROUP_EVIDENCE * needed
    is_group = is_strong & (size >= _MIN_DENSE_MEMBERS)
    return links[:, is_group[component[links[0]]]]


def _latecomers(adjacency: sparse.csr_array, members: Array, component: Array) -> Array:
    """Links that add the nodes who are tied to most of a group, whatever their own evidence."""
    sizes = np.bincount(component[members], minlength=len(component))
    members = members[sizes[component[members]] >= _MIN_DENSE_MEMBERS]
    groups, first, group_of = np.unique(component[members], return_index=True, return_inverse=True)
    links = adjacency[members].tocoo()
    shape = (len(groups), len(component))
    ties = sparse.csr_array((links.data, (group_of[links.row], links.col)), shape).tocoo()
    group, node = ties.coords
    degree = adjacency.indptr[node + 1] - adjacency.indptr[node]
    joins = (ties.data >= _MIN_TIES * np.bincount(group_of)[group]) & (
        ties.data >= _MIN_LOYALTY * degree
    )
    return np.stack([node[joins], members[first][group[joins]]])


def _dense_links(adjacency: sparse.csr_array, nodes: Array) -> Array:
    """The links among these nodes, without the chance ones from one group to another."""
    nodes = nodes[adjacency[nodes][:, nodes].sum(axis=1) <= _MAX_LINKS]
    among = adjacency[nodes][:, nodes]
    degree, found = among.sum(axis=1), [np.empty((2, 0), dtype=np.int64)]
    for start in range(0, len(nodes), _BLOCK_ROWS):
        block = among[start : start + _BLOCK_ROWS]
        row, column = block.tocoo().coords
        if len(row):
            two_steps = block @ among
            one, other = degree[start + row] - 1, degree[column] - 1
            # Walks of three steps between the ends, less those that use the link itself, count
            # the links between their other neighbours. So blocks without triangles pass too.
            between = (two_steps @ among)[row, column] - one - other - 1 + two_steps[row, column]
            kept = between >= _MIN_DENSITY * np.maximum(one * other, 1)
            found.append(nodes[np.stack([start + row[kept], column[kept]])])
    return np.hstack(found)
