"""Payments that were tried and failed, as when someone tests stolen cards."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import NOBODY, Column, Outcome, Records
from data_contracts.wording import counted, listed
from gadmore_core.evidence.measures import Measure

_PRIOR_ATTEMPTS = 10  # a node with fewer says little about how often it fails


def attempt_measures(records: Records, num_nodes: int) -> Iterator[Measure]:
    """The measures of failed attempts. There are none unless some row of `records` failed."""
    if records.ends is None or records.status is None or records.outcomes is None:
        return
    failed = records.outcomes == Outcome.FAILED
    if failed.any():
        for verb, end in zip(("to pay", "to pay this node"), records.ends, strict=True):
            yield _failures(verb, end, failed, records.status, num_nodes)


def _failures(verb: str, end: Array, failed: Array, status: Column, num_nodes: int) -> Measure:
    """How far a node's failures exceed the share that fails everywhere."""
    known, share = end != NOBODY, failed.mean()
    attempts = np.bincount(end[known], minlength=num_nodes)
    rows = np.flatnonzero(known & failed)
    failures = np.bincount(end[rows], minlength=num_nodes)
    rows, ends = rows[end[rows].argsort()], failures.cumsum()
    excess = special.kl_div(failures, share * attempts) * (failures > share * attempts)
    excess = np.where(attempts > 0, excess / (attempts + _PRIOR_ATTEMPTS), np.nan)

    def rows_of(node: int) -> Array:
        return rows[ends[node] - failures[node] : ends[node]]

    def describe(node: int, _: float) -> tuple[str, None]:
        own = np.unique(status.take(rows_of(node)).codes())
        return (
            f"{failures[node]:,} of {counted(attempts[node], 'attempt')} {verb} failed "
            f"({listed((status.levels[cause] for cause in own), 3)}) and moved no money, "
            f"against {spelling.share(share)} of all",
            None,
        )

    return Measure(
        name=f"failed attempts {verb}",
        weighed_as="failed attempts",
        value=excess,
        describe=describe,
        events=rows_of,
        statistic=np.log(0.1 + excess),
        min_spread=0.15,
    )
