"""Money that comes back: to and fro between two nodes, or from a shop that was never paid."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.measures import Measure, taper
from gadmore_core.numerics.compiled import compiled

# A shop is paid far more often than it pays, and keeps much of its takings. A marketplace pays
# nearly all of them out, and its payments are no refunds.
_PAYMENTS_PER_RECEIPT = (0.2, 0.6)
_SHARE_PAID_OUT = (0.5, 1.5)
_PRICES = (10, 40)  # A payment of this many times a shop's mean price is a wage or a profit.
_PRIOR_RECEIPTS, _FEW_REFUNDS = 10, 2
_BUSY = 150  # receipts; among so many, a few from shops count half
_ONE_OFF = 0.9  # of the largest refund is excused, since its purchase may lie before the export.


def return_measures(events: Events) -> Iterator[Measure]:
    """Both measures look at one counterparty at a time, and add up over all of them."""
    if not events.money_flows or not (events.sides[0].count * events.sides[1].count).any():
        return
    sent, received = events.sides
    paid_out = sent.sum(sent.irregular_amount) / (received.sum(received.amount) + 1e-300)
    payments = (sent.sum(sent.irregular) + 1) / np.maximum(received.count, 1)
    is_shop = taper(payments, *_PAYMENTS_PER_RECEIPT) * taper(paid_out, *_SHARE_PAID_OUT)
    is_shop *= received.count / (received.count + _PRIOR_RECEIPTS)
    price = np.append(received.sum(received.amount) / np.maximum(received.count, 1), 0) + 1e-300
    refund = np.append(is_shop, 0)[received.other]
    refund *= taper(received.amount / price[received.other], *_PRICES)
    # Several refunds say more than one large one, so each counts by the logarithm of its size.
    refund *= received.irregular * np.log1p(received.amount / events.usual_amount)
    totals, partners = _returns(
        *(sent.starts, sent.other, sent.amount, sent.irregular),
        *(received.starts, received.other, received.irregular_amount, refund),
        np.append(is_shop, 0).astype(np.float32),
    )
    totals[1] /= 1 + received.count / _BUSY
    both_ways = _measure("round trips", events, totals[0], partners[0], is_shared=True)
    yield replace(both_ways, statistic=np.log1p(totals[0] / events.usual_amount))
    yield _measure("unearned refunds", events, totals[1] / _FEW_REFUNDS, partners[1], False)


def _measure(name: str, events: Events, total: Array, partner: Array, is_shared: bool) -> Measure:
    """`partner` is the counterparty that adds most. The reason cites that one's events."""
    (sent, received), wording = events.sides, events.wording

    def with_partner(side: Side, node: int) -> Array:
        is_theirs = (side.other[side.of(node)] == partner[node]) & (partner[node] >= 0)
        return side.events_of(node)[is_theirs]

    def describe(node: int, _: float) -> tuple[str, None]:
        came, went = with_partner(received, node), with_partner(sent, node)
        who = "one counterparty" if is_shared else "a counterparty that mostly takes payments"
        return (
            f"received {wording.total(came)} in {wording.count(len(came))} from {who}, "
            f"and paid it {wording.total(went) if len(went) else 'nothing'}",
            None,
        )

    return Measure(
        name=name,
        value=total.astype(np.float32),
        describe=describe,
        events=lambda node: np.append(with_partner(received, node), with_partner(sent, node)),
        statistic=np.log1p(total),
        min_spread=0.6 if is_shared else 0.25,
        partner=partner if is_shared else None,
    )


@compiled()
def _returns(
    out_starts: Array,
    payee: Array,
    out_amount: Array,
    out_irregular: Array,
    in_starts: Array,
    payer: Array,
    in_amount: Array,
    refund: Array,
    is_shop: Array,
) -> tuple[Array, Array]:
    """What went both ways, and what shops sent beyond what they were paid: `[2, num_nodes]`."""
    num_nodes = len(out_starts) - 1
    totals, partners = np.zeros((2, num_nodes)), np.full((2, num_nodes), -1, np.int32)
    # By counterparty: received, paid, paid irregularly, refunded. The last row is for NOBODY.
    sums, largest = np.zeros((num_nodes + 1, 4)), np.zeros(2)
    for node in range(num_nodes):
        single = 0.0
        for event in range(in_starts[node], in_starts[node + 1]):
            sums[payer[event], 0] += in_amount[event]
            sums[payer[event], 3] += refund[event]
            single = max(single, refund[event])
        for event in range(out_starts[node], out_starts[node + 1]):
            if sums[payee[event], 0] > 0:
                sums[payee[event], 1] += out_amount[event]
                sums[payee[event], 2] += out_amount[event] * out_irregular[event]
        largest[:] = 0
        for event in range(in_starts[node], in_starts[node + 1]):
            other = payer[event]
            came, paid, irregular = sums[other, 0], sums[other, 1], sums[other, 2]
            unearned = sums[other, 3] * (1 - paid / came) if came > paid else 0.0
            sums[other, 0] = sums[other, 1] = sums[other, 2] = sums[other, 3] = 0
            if other < 0:
                continue
            both_ways = min(came, irregular) * (1 - is_shop[other])
            for index, own in enumerate((both_ways, unearned)):
                totals[index, node] += own
                if own > largest[index]:
                    largest[index], partners[index, node] = own, other
        totals[1, node] -= min(_ONE_OFF * single, totals[1, node])
        totals[:, node] *= 1 - is_shop[node]  # Shops buy from each other, and give refunds.
    return totals, partners
