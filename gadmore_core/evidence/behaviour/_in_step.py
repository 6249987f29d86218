"""Lockstep in what nodes do: they act at the same times, pay the same sums, or have one funder."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from data_contracts.records import NOBODY
from data_contracts.wording import counted
from gadmore_core.evidence._overlap import overlap_of
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.evidence.measures import Measure

_FAINT = 0.05  # Below this, an overlap is too faint to order the nodes by.
_CHANCE_TWINS = 5  # So many nodes may have their only event on one occasion by chance.
_ACROSS_SLOTS = 0.02  # of a moment; a slot's border does not part events that are this close
_ALIKE_FUNDING = 0.05  # the most by which the logarithms of two funded amounts differ
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads a number over all 64 bits.


def in_step_measures(events: Events) -> Iterator[Measure]:
    """Regular transfers are left out, since all tenants pay their rent on the same day."""
    if not events.records.directed:
        return
    received = events.sides[1]
    places = np.flatnonzero((received.irregular > 0.5) & (received.other != NOBODY))
    if len(places) == 0:
        return
    target = np.arange(events.num_nodes, dtype=np.int32).repeat(received.count)[places]
    if events.span:
        time, length = received.time[places], events.duration(events.settings.moment)
        slot = np.floor(time / length)
        # Each node's receipts are in order of time already. Undated ones are never together.
        is_same = (slot[1:] == slot[:-1]) | (time[1:] < time[:-1] + _ACROSS_SLOTS * length)
        is_same &= (target[1:] == target[:-1]) & (time[1:] < np.inf)
        yield _together("same timing", "at about the same time", events, places, is_same)
    if events.usual_amount:
        order, is_same = _equal_pairs(target, received.amount[places])
        is_same &= received.amount[places[order[1:]]] > 0
        if currency := events.records.currency:
            is_same &= np.diff(currency.codes()[received.edge[places[order]]]) == 0
        yield _together("same values", "with the same amount", events, places[order], is_same)
    yield _same_funder(events)


def _equal_pairs(target: Array, amount: Array) -> tuple[Array, Array]:
    """An order that puts equal pairs side by side, and whether each then equals the one before.

    Sorting a hash with the position in its low bits is several times faster than sorting by both.
    """
    bits = np.uint64(len(target).bit_length())
    keys = amount.view(np.uint64) * _MIXER
    keys = (keys ^ keys >> np.uint64(32) ^ target.astype(np.uint64)) * _MIXER >> bits << bits
    keys |= np.arange(len(keys), dtype=np.uint64)
    keys.sort()
    order = (keys & (np.uint64(1) << bits) - np.uint64(1)).astype(np.int32)
    keys >>= bits
    is_same = keys[1:] == keys[:-1]
    one, other = order[1:][is_same], order[:-1][is_same]
    is_same[is_same] = (target[one] == target[other]) & (amount[one] == amount[other])
    return order, is_same


def _together(name: str, how: str, events: Events, places: Array, is_same: Array) -> Measure:
    """Each run of `places` that `is_same` joins is an occasion, which its senders share."""
    (sent, received), wording = events.sides, events.wording
    is_shared = np.append(is_same, False) | np.append(False, is_same)
    places, is_first = places[is_shared], np.append(True, ~is_same)[is_shared]
    starts = np.append(np.flatnonzero(is_first), len(places)).astype(np.int32)
    senders, edges = received.other[places], received.edge[places]
    shape = (len(starts) - 1, events.num_nodes)
    holders = sparse.csr_array((np.ones(len(places), bool), senders.copy(), starts.copy()), shape)
    holders.sum_duplicates()
    items = holders.T.tocsr()
    overlap = overlap_of(items, holders, sent.count, events.settings)

    def rows(node: int) -> Array:
        """Its own events on the occasions that it shares with its closest partner."""
        if overlap.closest[node] < 0:
            return edges[:0]
        own, theirs = (
            items.indices[items.indptr[one] : items.indptr[one + 1]]
            for one in (node, overlap.closest[node])
        )
        occasions = [slice(*starts[at : at + 2]) for at in np.intersect1d(own, theirs, True)]
        return np.concatenate([edges[at][senders[at] == node] for at in occasions])

    def describe(node: int, _: float) -> tuple[str, None]:
        others = int(overlap.company[node]) - 1
        own = f"{len(rows(node)):,} of its {wording.count(sent.count[node])}"
        same = f"to the same {sent.partner}s as one other {received.partner}, and {how}"
        rest = (
            f", as it did at least half as much with {counted(others, 'other')}" if others else ""
        )
        return f"sent {own} {same}{rest}", None

    strength = overlap.repeated + np.maximum(overlap.twins - _CHANCE_TWINS, 0) / _CHANCE_TWINS
    return Measure(
        name=name,
        value=sent.where_active(strength),
        describe=describe,
        events=rows,
        statistic=sent.where_active(np.log1p(strength / _FAINT)),
        min_spread=0.6,
        partner=overlap.closest,
    )


def _same_funder(events: Events) -> Measure:
    """Nodes that one funder started alike. Without times, a node's only sender is its funder."""
    (sent, received), wording = events.sides, events.wording
    nodes = np.flatnonzero(received.count)
    first = received.starts[nodes]
    if events.span:
        earliest = np.where(sent.count > 0, np.append(sent.time, np.inf)[sent.starts[:-1]], np.inf)
        is_funded = received.time[first] <= earliest[nodes]
        # Receipts at one moment have no order, so none of them is the first.
        following = np.append(received.time, np.inf)[first + 1]
        is_funded &= (received.count[nodes] == 1) | (following > received.time[first])
    else:
        lowest, highest = (
            received.reduce(pick, received.other) for pick in (np.minimum, np.maximum)
        )
        is_funded = (lowest == highest)[nodes]
    is_funded &= (received.other[first] != NOBODY) & (received.irregular[first] > 0.5)
    nodes, first = nodes[is_funded], first[is_funded]
    funder, size = received.other[first], np.zeros(len(nodes))
    if events.usual_amount:
        amount = received.amount[first] if events.span else received.sum(received.amount)[nodes]
        size = np.log(amount / events.usual_amount + 1e-9).clip(-50, 50)
    keys = 200.0 * funder + size  # so that each funder's nodes lie together, in order of amount
    order = keys.argsort(kind="stable")
    keys, nodes, funder, first = keys[order], nodes[order], funder[order], first[order]
    begin = keys.searchsorted(keys - _ALIKE_FUNDING)
    count = keys.searchsorted(keys + _ALIKE_FUNDING, "right") - begin
    # An exchange or a mint starts many unrelated nodes.
    discount = 1 / (1 + (sent.count[funder] / events.settings.hub_size) ** 2)
    siblings, strength = np.zeros((2, events.num_nodes), np.float32)
    partner, place = np.full((2, events.num_nodes), -1, np.int32)
    siblings[nodes], strength[nodes] = count - 1, (count - 1) * discount
    partner[nodes], place[nodes] = nodes[begin], first

    def rows(node: int) -> Array:
        return received.edge[place[[node]]] if place[node] >= 0 else received.edge[:0]

    def describe(node: int, _: float) -> tuple[str, None]:
        own = rows(node)
        amount = f" with {wording.total(own)}" if events.usual_amount and events.span else ""
        alike = " with about as much" * (events.usual_amount > 0)
        return (
            f"was started{amount} by a {received.partner} that started "
            f"{counted(siblings[node], 'other')}{alike}",
            None,
        )

    return Measure(
        name="same funder",
        value=siblings,
        describe=describe,
        events=rows,
        statistic=np.log1p(strength),
        min_spread=0.6,
        partner=partner,
    )
