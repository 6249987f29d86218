"""Whether an id means the same node in both columns, or user 17 and film 17 are two nodes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.read_options import ReadOptions
from data_contracts.records import NOBODY
from data_contracts.wording import counted
from gadmore_core.reading import names
from gadmore_core.reading.cells import matches
from gadmore_core.reading.parties._ends import Ends
from gadmore_core.reading.sheets import Sheet, as_text

_MIN_NUMBERED = 20
_DENSE = 0.9


def id_space(name: str) -> str:
    """What a column's ids are prefixed with. Neo4j names it, as in `:START_ID(Actor)`."""
    found = re.search(r"(?i):(?:start_|end_)?id\((.+)\)$", name)
    return found[1] if found else name


def prefixed(name: str, cells: pa.ChunkedArray | pa.Array) -> pa.ChunkedArray | pa.Array:
    """The ids in `cells` with a prefix from their column's `name`, as in `user:17`."""
    return pc.binary_join_element_wise(f"{id_space(name)}:", as_text(cells), "")


def must_be_kept_apart(
    sheet: Sheet, ends: Ends, ids: pa.Array, positions: Array, options: ReadOptions, audit: Audit
) -> bool:
    """If the table only suggests that they must, it is refused."""
    if options.bipartite or options.unipartite:
        return options.bipartite
    spaces = [id_space(name) for name in ends]
    is_declared = sheet.is_two_sided or not (set(spaces) & set(ends) or spaces[0] == spaces[1])
    if not is_declared and sheet.has_header and _are_named_alike(ends):
        return False
    counts = np.stack([np.bincount(end + 1, minlength=len(ids) + 1)[1:] for end in positions])
    shared = (counts > 0).all(axis=0).sum()
    if shared and is_declared:
        audit.inferred.append(
            f"the file keeps two sets of ids apart, so they come back as {spaces[0]}:ID and "
            f"{spaces[1]}:ID (--unipartite overrides)"
        )
        return True
    if shared and _are_named_differently(ends):
        cause = f"{ends.source} and {ends.target} sound like different things"
    elif shared and _are_numbered_apart(ids, positions, counts):
        cause = f"columns {ends.source} and {ends.target} seem to be numbered separately"
    else:
        return False
    raise sheet.error(
        f"{cause}, but share {counted(shared, 'id')}; add --bipartite to keep them apart, or "
        "--unipartite if an id means the same node in both"
    )


def kept_apart(ends: Ends, ids: pa.Array, positions: Array) -> tuple[pa.Array, Array]:
    """Every id twice, once with each end's prefix. Some of them may be in no row."""
    moved = np.where(positions[1] == NOBODY, NOBODY, positions[1] + len(ids))
    return pa.concat_arrays([prefixed(name, ids) for name in ends]), np.stack([positions[0], moved])


def _are_named_differently(ends: Ends) -> bool:
    """As a user and a product are."""
    return names.mentions(ends.source, names.ACTORS) and (
        names.mentions(ends.target, names.OBJECTS)
        and not names.mentions(ends.source, names.OBJECTS)
    )


def _are_named_alike(ends: Ends) -> bool:
    """As source and target are, or account and counterparty, or node1 and node2."""
    source, target = (
        {word for word in names.words_in(name) if word not in names.ID} for name in ends
    )
    is_named_by_role = source & names.SOURCE or target & (names.OTHER_PARTY | {"friend"})
    return bool(is_named_by_role or source & target) and not _are_named_differently(ends)


def _are_numbered_apart(ids: pa.Array, positions: Array, counts: Array) -> bool:
    """Whether one column holds every number up to its highest, and the other goes well beyond.

    A crawl looks like that too, since its first nodes are those whose links were followed. But
    only in separate numberings does 5 meet 5 as often as chance would have it.
    """
    if ids.type == pa.string() and not matches(ids, r"^(0|[1-9]\d{0,9})$").all():
        return False
    numbers = ids.cast(pa.int64()).to_numpy()
    fewer, more = sorted((numbers[count > 0] for count in counts), key=np.max)
    is_dense = len(fewer) >= max(_MIN_NUMBERED, _DENSE * fewer.max()) and fewer.min() >= 0
    by_chance = counts[0].astype(float) @ counts[1] / positions.shape[1]
    loops = (positions[0] == positions[1]).sum()
    is_chance = by_chance / 4 <= loops <= 4 * by_chance + 4
    return bool(is_dense and (more > fewer.max()).mean() >= 1 - _DENSE and is_chance)
