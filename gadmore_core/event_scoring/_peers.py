"""Each event against similar ones, which are those between nodes of the same two roles."""

from collections.abc import Iterator

import numpy as np

from data_contracts import spelling
from data_contracts.currencies import comparable_amounts
from data_contracts.records import Column, Outcome
from gadmore_core.event_scoring._export import Export
from gadmore_core.event_scoring._signals import EventSignal
from gadmore_core.event_scoring._tails import Tails
from gadmore_core.learning import levels

_MAX_ROLES = 12  # Further roles share groups, which keeps the table of counts small.
_FAILED = 2.0  # the surprise of a failure


def peer_signals(export: Export) -> Iterator[EventSignal]:
    """An event's amount, rating and outcome."""
    records = export.records
    # The last entry is for an unknown party.
    roles = np.append(export.roles % _MAX_ROLES, 0).astype(np.uint8)
    source, target = export.graph.event_ends
    groups = roles[source] * (roles.max() + 1) + roles[target]
    if records.amount:
        tails = Tails(comparable_amounts(records), groups)
        yield _signal("large", export, records.amount, tails, is_high=True)
        yield _signal("small", export, records.amount, tails, is_high=False)
    if records.rating and not np.isnan(records.rating.values).all():
        tails = Tails(records.rating.values - np.nanmin(records.rating.values), groups)
        yield _signal("rated low", export, records.rating, tails, is_high=False)
    if records.outcomes is not None and (status := records.status):
        yield EventSignal(
            "failed",
            levels(_FAILED * (records.outcomes == Outcome.FAILED).astype(np.float32)),
            "failed",
            lambda event: f"Failed, with {spelling.named_cell(status, status.values[event])}",
        )


def _signal(
    name: str, export: Export, column: Column, tails: Tails, *, is_high: bool
) -> EventSignal:
    def sentence(event: int) -> str:
        share = spelling.share(tails.share_beyond(event, is_high=is_high))
        return (
            f"Has {spelling.named_cell(column, column.values[event])}, which is among the "
            f"{'highest' if is_high else 'lowest'} {share} of similar {export.wording.noun}s"
        )

    summary = f"has a {'high' if is_high else 'low'} {column.name}"
    return EventSignal(name, tails.steps(is_high=is_high), summary, sentence)
