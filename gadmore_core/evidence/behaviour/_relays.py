"""Which earlier receipt, if any, each payment passes on."""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import DAY
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.numerics.compiled import compiled

_REACH, _MAX_REACH = 6, 30 * DAY  # the longest delay, in episodes and with dates
_MAX_CANDIDATES = 64  # the latest receipts that a payment is compared with
# Closer than this, in the logarithm of the amounts and as a share of the reach, is no closer.
_SAME_AMOUNT, _SAME_TIME = 0.03, 0.05
_GROWTH_PENALTY = 4  # Money is skimmed on its way far more often than it is topped up.
_TRIFLE = 1.5  # usual amounts; passing on this much counts half
_BIN, _MAX_LOG = 0.25, 30  # for the density of the amounts' logarithms


class Relays(NamedTuple):
    """Each field has an entry for each event."""

    previous: Array  # the event that this one passes on, or -1
    surprise: Array  # the log odds against that happening by chance


def relays_of(events: Events) -> Relays:
    """The events must have amounts, times and direction."""
    reach = events.duration(_REACH * events.settings.episode)
    reach = min(reach, _MAX_REACH) if events.are_dated else reach
    with np.errstate(divide="ignore"):  # A payment of nothing is infinitely far from any other.
        logs = [
            np.log((own.amount / events.usual_amount).astype(np.float32)) for own in events.sides
        ]
    bins = ((logs[0].clip(-_MAX_LOG, _MAX_LOG) + _MAX_LOG) / _BIN).astype(np.int32)
    counts = np.convolve(np.bincount(bins, minlength=3), np.ones(3) / 3, "same")
    density = (counts / len(bins) / _BIN).astype(np.float32)[bins]
    sent, received = (
        (side.starts, side.edge, side.other, side.time, own, side.irregular)
        for side, own in zip(events.sides, logs, strict=True)
    )
    limits = (reach, events.span, -np.log(events.settings.least_passed_on))
    previous, surprise = (
        np.full(len(events.source), -1, np.int32),
        np.zeros(len(events.source), np.float32),
    )
    # Of equal receipts, one that is itself a relay is taken. Only a second pass knows them all.
    if _relays(*sent, *received, density, *limits, previous, surprise):
        _relays(*sent, *received, density, *limits, previous, surprise)
    # A receipt can be passed on only once, so the payments that match it share the surprise.
    linked = np.flatnonzero(previous >= 0)
    surprise[linked] /= np.bincount(previous[linked])[previous[linked]]
    return Relays(previous, surprise)


@compiled(error_model="numpy")
def _relays(
    out_starts: Array,
    out_edge: Array,
    payee: Array,
    out_time: Array,
    out_log: Array,
    out_irregular: Array,
    in_starts: Array,
    in_edge: Array,
    payer: Array,
    in_time: Array,
    in_log: Array,
    in_irregular: Array,
    density: Array,
    reach: float,
    span: float,
    max_loss: float,
    previous: Array,
    surprise: Array,
) -> bool:
    """For each payment, set the receipt that it most surprisingly passes on. True if any tied.

    Chance would give so many matches that are as close in amount and time: the node's pairs of a
    receipt and a payment, times the share of the time and the share of the amounts between them.
    The surprise fades out towards the longest delay and the largest loss.
    """
    has_ties = False
    for node in range(len(out_starts) - 1):
        first = last = in_starts[node]
        pairs = float(in_starts[node + 1] - first) * (out_starts[node + 1] - out_starts[node])
        for payment in range(out_starts[node], out_starts[node + 1]):
            now = out_time[payment]
            while last < in_starts[node + 1] and in_time[last] <= now:
                last += 1
            while first < last and in_time[first] < now - reach:
                first += 1
            # No chain runs through an unknown party, which would link strangers.
            if now == np.inf or payee[payment] < 0 or out_irregular[payment] == 0:
                continue
            begin = max(first, last - _MAX_CANDIDATES)
            while first < begin < last and in_time[begin] == in_time[begin - 1]:
                begin += 1  # Receipts at one moment have no order, so they go together.
            best = (0.0, np.float32(0), np.int64(0))
            for receipt in range(begin, last):
                loss = in_log[receipt] - out_log[payment]
                loss = loss if loss >= 0 else -loss * _GROWTH_PENALTY
                if not loss < max_loss or payer[receipt] < 0 or payer[receipt] == payee[payment]:
                    continue
                delay = (now - in_time[receipt]) / reach
                chance = pairs * (delay + _SAME_TIME) * reach / span
                chance *= density[payment] * (loss + _SAME_AMOUNT)
                own = -np.log(chance) * (1 - (loss / max_loss) ** 2) * (1 - delay**2)
                own *= out_irregular[payment] * in_irregular[receipt]
                own /= 1 + _TRIFLE * np.exp(-out_log[payment])
                if own <= 0:
                    continue
                has_ties |= own == best[0]
                merit = (own, surprise[in_edge[receipt]], np.int64(payer[receipt]))
                if merit > best:
                    best = merit
                    previous[out_edge[payment]], surprise[out_edge[payment]] = in_edge[receipt], own
    return has_ties
