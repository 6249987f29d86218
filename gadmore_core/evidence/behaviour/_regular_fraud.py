"""Fraud that is paid like a salary or like interest, and that other measures therefore excuse."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import special

from data_contracts.graph import Array
from data_contracts.records import DAY
from data_contracts.wording import counted
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.measures import Measure, taper
from gadmore_core.numerics.compiled import compiled

_LARGE = 4  # usual amounts; a smaller receipt is neither an income nor a deposit
_HANDED_ON = (0.35, 0.6)  # the share of a wage that is not yet most of it, and that surely is
_HANDOVER_DAYS = 5
_INTEREST = (0.25, 0.5)  # the share of a deposit that is surely a return on it, and that is none
_FEW = 3  # So many extra incomes or depositors are the first that say much.


def regular_fraud_measures(events: Events) -> Iterator[Measure]:
    """There are none without money, direction and dates."""
    if events.money_flows and events.are_dated:
        received = events.sides[1]
        large = np.flatnonzero((received.amount > _LARGE * events.usual_amount) & _known(received))
        incomes = large[received.irregular[large] < 1]
        yield _several_incomes(events, incomes)
        yield _wages_handed_on(events, incomes)
        yield _returns_to_depositors(events, large[received.irregular[large] > 0])


def _known(side: Side) -> Array:
    return (side.other >= 0) & (side.time < np.inf)


def _owners(side: Side, places: Array) -> Array:
    return side.starts.searchsorted(places, "right") - 1


def _rows_by_node(nodes: Array, rows: Array) -> Callable[[int], Array]:
    order = nodes.argsort(kind="stable")
    nodes, rows = nodes[order], rows[order]
    return lambda node: rows[slice(*nodes.searchsorted([node, node + 1]))]


def _several_incomes(events: Events, incomes: Array) -> Measure:
    """One account that collects the wages or the benefits of several people from one payer."""
    received, wording = events.sides[1], events.wording
    node, day = _owners(received, incomes), received.time[incomes] // DAY
    pair = np.unique(node * events.num_nodes + received.other[incomes], return_inverse=True)[1]
    days, day = np.unique(day, return_inverse=True)
    _, first, payday = np.unique(pair * len(days) + day, return_index=True, return_inverse=True)
    extra = np.maximum(np.bincount(payday, 1 - received.irregular[incomes]) - 1, 0)
    total = np.bincount(node[first], extra, events.num_nodes)
    is_extra = extra[payday] > 0
    rows = _rows_by_node(node[is_extra], received.edge[incomes[is_extra]])

    def describe(node: int, _: float) -> tuple[str, None]:
        own = rows(node)
        return (
            f"received {wording.total(own)} in {len(own):,} regular payments{wording.period(own)}, "
            f"several at a time from one {received.partner}",
            None,
        )

    return Measure(
        name="several incomes",
        value=total.astype(np.float32),
        describe=describe,
        events=rows,
        statistic=np.log1p(total**2 / (total + _FEW) / _FEW),
        min_spread=0.2,
    )


def _wages_handed_on(events: Events, incomes: Array) -> Measure:
    """Ghost employees: several who are paid by one payer, and hand most of it to one collector.

    Tenants do that too, but a landlord's tenants work for many different employers.
    """
    (sent, received), num_nodes, wording = events.sides, events.num_nodes, events.wording
    node = _owners(received, incomes)
    payment, share = _handovers(
        node, received.time[incomes], received.amount[incomes], sent.starts, sent.time, sent.amount
    )
    weight = (1 - taper(share, *_HANDED_ON)) * (1 - received.irregular[incomes])
    kept = np.flatnonzero(weight > 0)
    kept = kept[sent.other[payment[kept]] >= 0]
    receipt, payment, holder = incomes[kept], payment[kept], node[kept]
    ends = received.other[receipt].astype(np.int64) * num_nodes + sent.other[payment]
    routes, route = np.unique(ends, return_inverse=True)
    habits, habit = np.unique(route * num_nodes + holder, return_inverse=True)
    (payer, collector), (route, member) = np.divmod(routes, num_nodes), np.divmod(habits, num_nodes)
    sureness = np.clip(np.bincount(habit, weight[kept]) - 1, 0, 1)  # Once is no habit.

    count = np.bincount(route, sureness)
    by_payer, by_collector = (np.bincount(end, count)[end] for end in (payer, collector))
    expected = by_payer * by_collector / (count.sum() + events.num_nodes / 100)
    others = np.maximum(count - 1, 0)
    surprise = special.kl_div(others, expected + 1e-9) * (others > expected)
    # Whoever adds names to a payroll is usually on it.
    surprise *= 1 + np.isin(
        collector * num_nodes + payer, node * num_nodes + received.other[incomes]
    )

    strength, size = np.zeros((2, num_nodes))
    partner, who = np.full(num_nodes, -1), np.append(member, collector[route])
    own, routes = np.tile(surprise[route] * sureness, 2), np.tile(route, 2)
    best = np.lexsort((count[routes], own))  # Of a node's several routes, the last one stays.
    best = best[own[best] > 0]
    strength[who[best]], size[who[best]] = own[best], count[routes[best]]
    partner[who[best]] = collector[routes[best]]
    counts = (surprise[route] * sureness)[habit] > 0
    came, went = received.edge[receipt[counts]], sent.edge[payment[counts]]
    handed = _rows_by_node(np.append(holder[counts], sent.other[payment[counts]]), np.tile(went, 2))
    wages = _rows_by_node(holder[counts], came)

    def describe(node: int, _: float) -> tuple[str, None]:
        own, people = handed(node), max(round(size[node]), 2)
        if partner[node] == node:
            who = f"{people:,} who each pass on most of a regular income from the same payer"
            return f"received {wording.total(own)}{wording.period(own)} from {who}", None
        return (
            f"passed on {wording.total(own)} of a regular income of {wording.total(wages(node))}, "
            f"to the same {sent.partner} as {counted(people - 1, 'other')} with the same payer",
            None,
        )

    return Measure(
        name="wages handed on",
        value=size.astype(np.float32),
        describe=describe,
        events=lambda node: np.append(wages(node), handed(node)),
        statistic=np.log1p(strength / _FEW),
        min_spread=0.25,
        partner=partner,
    )


@compiled()
def _handovers(
    node: Array, time: Array, amount: Array, starts: Array, out_time: Array, out_amount: Array
) -> tuple[Array, Array]:
    """For each receipt, the largest payment that soon follows and is no larger, and its share."""
    payment, share = np.zeros(len(node), np.int64), np.zeros(len(node))
    for receipt in range(len(node)):
        first, end = starts[node[receipt]], starts[node[receipt] + 1]
        first += np.searchsorted(out_time[first:end], time[receipt])
        for place in range(first, min(end, first + 64)):  # A busy firm hands nothing on.
            if out_time[place] > time[receipt] + _HANDOVER_DAYS * DAY:
                break
            own = out_amount[place] / amount[receipt]
            if share[receipt] < own <= 1:
                payment[receipt], share[receipt] = place, own
    return payment, share


def _returns_to_depositors(events: Events, deposits: Array) -> Measure:
    """A Ponzi scheme: many pay in a large sum, and each then gets small payments back."""
    (sent, received), num_nodes, wording = events.sides, events.num_nodes, events.wording
    node = _owners(received, deposits)
    pairs, first, pair = np.unique(
        node * num_nodes + received.other[deposits], return_index=True, return_inverse=True
    )
    stake = np.bincount(pair, received.irregular_amount[deposits])
    has_several = np.bincount(node[first], minlength=num_nodes) > 1
    paid = np.flatnonzero(has_several.repeat(sent.count) & _known(sent))
    keys = _owners(sent, paid) * num_nodes + sent.other[paid]
    to = pairs.searchsorted(keys).clip(max=len(pairs) - 1)
    is_return = (pairs[to] == keys) & (sent.time[paid] > received.time[deposits[first]][to])
    paid, to = paid[is_return], to[is_return]
    returns = np.bincount(to, taper(sent.amount[paid] / stake[to], *_INTEREST), len(pairs))
    sureness = np.clip(returns - 1, 0, 1)
    count = np.bincount(node[first], sureness, num_nodes)
    # A shop with thousands of customers refunds a few of them twice by chance.
    count_beyond_chance = count**2 / np.maximum(np.bincount(node[first], minlength=num_nodes), 1)
    came, went = (
        _rows_by_node(node[first][own][sureness[own] > 0], rows[sureness[own] > 0])
        for own, rows in ((pair, received.edge[deposits]), (to, sent.edge[paid]))
    )

    def describe(node: int, _: float) -> tuple[str, None]:
        depositors = wording.parties(events.source[came(node)], received.partner)
        return (
            f"received {wording.total(came(node))} from {depositors}, and then paid them "
            f"{wording.total(went(node))} back in {wording.count(len(went(node)))}",
            None,
        )

    return Measure(
        name="returns to depositors",
        value=count.astype(np.float32),
        describe=describe,
        events=lambda node: np.append(came(node), went(node)),
        statistic=np.log1p(np.maximum(count_beyond_chance - 2, 0) / _FEW),
        min_spread=0.2,
    )
