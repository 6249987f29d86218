"""What others say of a node, and how a node itself rates."""

from collections.abc import Iterator

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import Column
from data_contracts.wording import counted
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.measures import Measure

# Each mean counts an ordinary rating too, so that one rating says less than ten.
_PRIOR_RATINGS = 1


def reputation_measures(events: Events) -> Iterator[Measure]:
    """There are none without a column of ratings."""
    rating = events.records.rating
    known = np.empty(0) if rating is None else rating.values[~np.isnan(rating.values)]
    if rating is None or len(known) == 0 or known.min() == known.max():
        return
    given, received = events.sides[0], events.sides[-1]
    low, high = float(known.min()), float(known.max())
    z = (rating.values - known.mean(dtype=np.float64)) / known.std(dtype=np.float64)
    yield _rated_low(received, rating, z)
    if events.records.directed:
        yield _extreme(given, rating, low, high)
        yield _disagreement(given, received, rating, z)


def _sum_and_count(side: Side, per_place: Array) -> tuple[Array, Array]:
    """Of the values that are known. A node without any has the count NaN."""
    count = side.sum(~np.isnan(per_place))
    return side.sum(np.nan_to_num(per_place)), np.where(count > 0, count, np.nan)


def _rated_low(side: Side, rating: Column, z: Array) -> Measure:
    total, count = _sum_and_count(side, z[side.edge])
    mean = _sum_and_count(side, rating.values[side.edge])[0] / count
    return Measure(
        name="rated low",
        value=mean,
        describe=lambda node, typical: (
            f"{side.verb} {counted(count[node], 'rating')} with a mean {rating.name} of "
            f"{spelling.rounded(mean[node])}",
            spelling.rounded(typical),
        ),
        events=side.events_where(~np.isnan(z[side.edge])),
        statistic=-total / (count + _PRIOR_RATINGS),
        min_spread=0.25,
    )


def _extreme(side: Side, rating: Column, low: float, high: float) -> Measure:
    """Nearly always the same end of the scale, as a paid reviewer gives."""
    values = rating.values[side.edge]
    count = _sum_and_count(side, values)[1]
    at_low, at_high = side.sum(values == low), side.sum(values == high)
    # The odds of the commoner end against all other ratings.
    most = np.maximum(at_low, at_high)
    odds = (most + _PRIOR_RATINGS) / (count - most + _PRIOR_RATINGS)

    def describe(node: int, typical: float) -> tuple[str, str]:
        end = spelling.number(high if at_high[node] >= at_low[node] else low)
        own = f"gave {rating.name} {end} in {most[node]:,.0f} of {counted(count[node], 'rating')}"
        return own, spelling.share(typical)

    return Measure(
        name="extreme ratings",
        value=most / count,
        describe=describe,
        events=side.events_where(~np.isnan(values)),
        statistic=np.log1p(odds),
        min_spread=0.3,
    )


def _disagreement(given: Side, received: Side, rating: Column, z: Array) -> Measure:
    """How far a node's ratings lie from what the others gave the same targets."""
    totals, counts = (
        np.append(part, np.nan) for part in _sum_and_count(received, z[received.edge])
    )
    own, rater = z[given.edge], np.arange(len(given.count)).repeat(given.count)
    pair = np.unique(rater << 32 | given.other + 1, return_inverse=True)[1]
    others = counts[given.other] - np.bincount(pair, ~np.isnan(own))[pair]
    theirs = totals[given.other] - np.bincount(pair, np.nan_to_num(own))[pair]
    gaps = np.abs(own - theirs / np.where(others > 0, others, np.nan))
    total, count = _sum_and_count(given, gaps)
    usual = np.nansum(total) / max(np.nansum(count), 1)
    mean = total / count * np.nanstd(rating.values, dtype=np.float64)
    return Measure(
        name="disagreement",
        value=mean,
        describe=lambda node, typical: (
            f"differs from other raters by {spelling.rounded(mean[node])} on average over "
            f"{counted(count[node], 'rating')}",
            spelling.rounded(typical),
        ),
        events=given.events_where(~np.isnan(gaps)),
        statistic=(total + 2 * _PRIOR_RATINGS * usual) / (count + 2 * _PRIOR_RATINGS),
        min_spread=0.25,
    )
