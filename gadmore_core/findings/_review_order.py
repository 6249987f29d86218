"""Which node to look at next.

Several queues nominate nodes: the score, each kind of evidence, and the resemblance to confirmed
anomalies. They take turns, each as often as its nominations have paid, and so do the roles.
"""

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from gadmore_core.numerics.column_statistics import ascending
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import in_parallel
from gadmore_core.scoring.assessment import LEARNED, Assessment, Learned

_BINS = 1024
_MAX_ROLES = 64  # Any further peer groups share a turn.
# The precision of an untried queue or role, and how many reviews that hope is worth.
_HOPE, _PATIENCE = 0.25, 1.0
_GREED = 3  # the power of its precision at which a queue gets turns
_STRENGTH = 0.3  # the power of its largest part at which a kind of evidence gets turns
_SCORE_TURNS = 1.0  # for each one that all the kinds of evidence have together
_FINDS_FOR_HALF = 0.5  # With so many finds, the resemblance gets half of the turns.
_MAX_EXPLOITED = 0.95
_RING_SPACING = 3  # other nodes between the members of a ring in which nothing is confirmed yet


def review_order(table: pd.DataFrame, assessment: Assessment, role: Array, ring: Array) -> Array:
    """From 1, for each row of `table`. Reviewed nodes come last.

    Args:
        table: What `ranked_scores` makes of the scores and their parts.
        assessment: The scores, and what verdicts have taught.
        role: By node, from 0.
        ring: By node, or 0 for none.
    """
    learned, order = assessment.learned or Learned(), table["node_id"].to_numpy()
    ring, num_rows = ring[order], len(order)
    verdict = np.full(num_rows, -1, np.int8)
    if learned.known is not None:
        verdict[learned.known.nodes] = learned.known.labels
        verdict = verdict[order]
    reviewed = np.flatnonzero(verdict >= 0)
    is_found, role = verdict[reviewed] == 1, np.minimum(role[order], _MAX_ROLES)
    sizes = np.bincount(role)
    by_role = np.sqrt(sizes / sizes.max()) * _precision(
        np.bincount(role[reviewed], is_found, len(sizes)),
        np.bincount(role[reviewed], None, len(sizes)),
    )
    gaps = (by_role.sum() / np.maximum(by_role, 1e-9)).astype(np.float32)

    standing = learned.standing[order] if isinstance(learned.standing, np.ndarray) else 1
    kinds = [table[kind].to_numpy() for kind in assessment.parts if kind != LEARNED]
    kinds = [part for part in kinds if part.max() > 0]
    # Every node is due in the score's queue at some time.
    score = np.maximum((table["score"].to_numpy() - assessment.median) * standing, 1e-30)
    queues = in_parallel(
        lambda part: _places(part if part is score else part * standing, role, gaps, verdict),
        [score, *kinds],
    )
    # A reviewed node is credited to the queues that would have nominated it soonest.
    credit = np.array([1 / places[reviewed] for places in queues], np.float64)
    credit /= credit.sum(axis=0)
    turns = _precision(credit @ is_found, credit.sum(axis=1)) ** _GREED
    strength = np.array([part.max() for part in kinds]) ** _STRENGTH
    turns *= [_SCORE_TURNS * strength.sum() or 1, *strength]
    turns /= turns.sum()
    due = np.full(num_rows, np.inf, np.float32)
    for places, share in zip(queues, turns, strict=True):
        np.minimum(due, places / np.float32(share), out=due)
    due[reviewed] = np.inf
    is_settled = np.isin(ring, ring[reviewed[is_found]]) | (verdict >= 0)
    due = _with_rings_spread(due, np.where(is_settled, 0, ring))
    if learned.resemblance is not None:
        finds = max(is_found.sum(), 1)
        exploited = min(finds / (finds + _FINDS_FOR_HALF), _MAX_EXPLOITED)
        ahead = _positions(np.where(verdict < 0, -learned.resemblance[order], 0))
        due = np.minimum((_positions(due) + 0.5) / (1 - exploited), (ahead + 0.5) / exploited)
    due[reviewed] = np.inf
    return _positions(due) + 1


def _precision(found: Array, tried: Array) -> Array:
    return (found + _HOPE * _PATIENCE) / (tried + _PATIENCE)


def _positions(values: Array) -> Array:
    """Where each value comes in ascending order. Equal ones keep their order."""
    positions = np.empty(len(values), np.int64)
    positions[ascending(values)] = np.arange(len(values))
    return positions


def _with_rings_spread(due: Array, ring: Array) -> Array:
    """One member shows whether a ring is worth the time, so the others let a few nodes go first."""
    order = ascending(due)
    members = np.flatnonzero(ring[order])
    members = members[ring[order[members]].argsort(kind="stable")]
    first = ring[order[members]].searchsorted(ring[order[members]])
    waits, goes_on = np.arange(len(members)) - first, np.ones(len(due), np.float32)
    goes_on[members[waits > 0]] = 0
    place = goes_on.cumsum(dtype=np.int32).astype(np.float32)
    place[members] = np.maximum(place[members], place[members[first]] + _RING_SPACING * waits)
    spread = np.empty_like(place)
    spread[order] = place
    return spread


@compiled()
def _places(values: Array, role: Array, gaps: Array, verdict: Array) -> Array:
    """When each row is due in one queue, in which a role has a turn after each of its `gaps`.

    The highest values come first, and rows with nearly the same value keep their order. A row
    without a positive value is never due. A reviewed row gets a place, but takes up none.
    """
    places, top = np.full(len(values), np.inf, np.float32), np.sqrt(max(values.max(), 1e-300))
    bins, counts = np.empty(len(values), np.int32), np.zeros((len(gaps), _BINS + 2), np.int32)
    for row in range(len(values)):
        bins[row] = _BINS - int(_BINS * np.sqrt(max(values[row], 0.0)) / top)
        counts[role[row], bins[row] + 1] += verdict[row] < 0
    for own in counts:
        own[:] = own.cumsum()
    for row in range(len(values)):
        if values[row] > 0:
            places[row] = (counts[role[row], bins[row]] + 0.5) * gaps[role[row]]
            counts[role[row], bins[row]] += verdict[row] < 0
    return places
