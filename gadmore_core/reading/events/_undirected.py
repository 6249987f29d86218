"""Whether the order of an edge's ends means anything."""

from dataclasses import replace

import numpy as np

from data_contracts.records import Records
from data_contracts.wording import counted
from gadmore_core.reading import names
from gadmore_core.reading.events._draft import Draft
from gadmore_core.reading.events._matching import fingerprints
from gadmore_core.reading.events._table import overridden_by

_MIN_ORDERED_EDGES = 20  # fewer may be in order by chance


def settle_whether_directed(draft: Draft) -> None:
    """An undirected graph is saved with each edge both ways, or once from its lower end."""
    records, (source, target) = draft.records, draft.ends
    if draft.table.options.directed or draft.inward is not None or len(source) == 0:
        return
    if _is_mirrored(draft):
        draft.records = replace(records, directed=False)
        if len(mirrors := np.flatnonzero(source > target)):
            draft.drop(mirrors, "listed from the other side")
            draft.table.audit.merged.append(
                f"the two directions of {counted(len(mirrors), 'edge')} {overridden_by('directed')}"
            )
    elif records.directed and records.time is None and _is_in_order(draft):
        draft.table.note("no direction, as the ends are always in order", "directed")
        draft.records = replace(records, directed=False)


def _is_mirrored(draft: Draft) -> bool:
    """Whether each row has another with the same amount and time, and its ends swapped."""
    source, target = draft.ends
    if source.sum() != target.sum():
        return False
    rest = [*draft.sums, draft.times]
    forward, backward = (fingerprints([*ends, *rest]) for ends in (draft.ends, draft.ends[::-1]))
    return bool(np.array_equal(np.sort(forward), np.sort(backward)))


def _is_in_order(draft: Draft) -> bool:
    records, (source, target) = draft.records, draft.ends
    if len(source) < _MIN_ORDERED_EDGES or not (
        (source <= target).all() or (source >= target).all()
    ):
        return False
    is_two_sided = source.max() < target.min() or target.max() < source.min()
    is_paid = records.amount and names.mentions(records.amount.name, names.SURELY_MONEY)
    return not (is_paid or is_two_sided or records.end_nouns != Records.end_nouns)
