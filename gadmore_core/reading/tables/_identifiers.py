"""The link columns of an entity table as categories, and what the audit says about them."""

import numpy as np
import pyarrow as pa

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.records import Column
from data_contracts.sharing import MAX_SHARERS, num_sharers
from data_contracts.wording import counted, quoted
from gadmore_core.reading.parties import id_order
from gadmore_core.reading.sheets import as_text


def with_levels(column: Column, values: pa.Array) -> Column:
    """`column` holds positions in `values`. The most frequent come first, and then by id."""
    codes, order = column.codes(), id_order(values)
    counts = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
    order = order[np.argsort(-counts[order], kind="stable")]
    renumbered = np.full(len(values) + 1, np.nan)
    renumbered[order] = np.arange(len(values))
    levels = as_text(values.take(order)).to_numpy(zero_copy_only=False)
    return Column(column.name, "category", renumbered[codes], tuple(levels))


def note_sharing(column: Column, entities: Array, audit: Audit) -> None:
    """Say how many values a link column has, how many are shared, and which is shared most."""
    sharers = num_sharers(entities, column.codes())
    note = f"{column.name}: {counted(len(sharers), 'distinct value')}"
    if sharers.max(initial=0) < 2:
        audit.read.append(f"{note}, none shared")
        return
    audit.read.append(
        f"{note}, {(sharers > 1).sum():,} shared; the most common is "
        f"{quoted(column.levels[sharers.argmax()])}, with {sharers.max():,} entities"
    )
    if common := (sharers > MAX_SHARERS).sum():
        audit.inferred.append(
            f"in {column.name}, no edges for the {counted(common, 'value')} that more than "
            f"{MAX_SHARERS} entities share"
        )
