"""Which column of a node table holds the ids that the edges use, and how well the two match."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.id_spellings import comparable_ids, loosely
from data_contracts.read_options import ReadOptions
from data_contracts.wording import listed, quoted
from gadmore_core.reading import names, terms
from gadmore_core.reading.cells import could_be_ids
from gadmore_core.reading.parties import are_distinct, id_cells, name_nobody, spelled_like
from gadmore_core.reading.sheets import Sheet, as_text

_SAMPLE = 1000
_MAX_SEARCHED_COLUMNS = 2000
_MIN_OVERLAP = 0.1  # of the smaller table's ids
_MIN_UNNAMED_OVERLAP = 0.5  # whole numbers in any column may equal some ids by chance


def node_id_column(nodes: Sheet, edge_ids: pa.Array) -> str | None:
    """None if the table has no ids, and the edges give its row numbers."""
    candidates = _candidates(nodes)
    if len(candidates) == 1 and names.is_known(candidates[0]):
        return candidates[0]
    loose_ids = _loosely(edge_ids) if edge_ids.type == pa.string() else edge_ids
    overlaps = {name: _overlap(nodes, name, edge_ids, loose_ids) for name in candidates}
    matching = [
        name
        for name, overlap in overlaps.items()
        if overlap >= (_MIN_OVERLAP if _id_likeness(nodes, name) else _MIN_UNNAMED_OVERLAP)
    ]
    if not matching:
        likeliest = max(overlaps, key=lambda name: _id_likeness(nodes, name), default=None)
        if likeliest is not None and names.is_known(likeliest):
            return likeliest  # for a message about its ids
        if _are_row_numbers(edge_ids, len(nodes)):
            return None
        if likeliest is not None and _id_likeness(nodes, likeliest) > 1:
            return likeliest
        example = f", which are like {quoted(edge_ids[0])}" if len(edge_ids) else ""
        raise nodes.error(
            f"none of its columns ({listed(nodes.columns)}) shares ids with the edges{example}, "
            f"and nor are those the numbers of its {len(nodes):,} rows from 0. Check that the "
            "tables belong together, or name the column of ids with --node-id"
        )
    best = max(overlaps[name] for name in matching)
    matching = [name for name in matching if overlaps[name] >= 0.8 * best]
    # Row numbers that pandas saved match any ids that are small numbers, so they are a last resort.
    if any(overlaps[name] == best and not names.is_row_number(name) for name in matching):
        matching = [name for name in matching if not names.is_row_number(name)]
    likeness = max(_id_likeness(nodes, name) for name in matching)
    first, *rivals = (name for name in matching if _id_likeness(nodes, name) == likeness)
    if any(not id_cells(nodes, name).equals(id_cells(nodes, first)) for name in rivals):
        raise nodes.error(
            f"the columns {listed([first, *rivals])} could each be the id; choose with --node-id"
        )
    return first


def read_node_ids(nodes: Sheet, name: str, edge_ids: pa.Array, options: ReadOptions) -> pa.Array:
    """Rows without an id or with a placeholder, and a last row of totals, leave the sheet."""
    cells = id_cells(nodes, name).combine_chunks()
    no_node = cells.is_null().to_numpy(zero_copy_only=False) | name_nobody(cells, options)
    last = str(cells[-1].as_py())
    no_node[-1] |= (
        bool(re.match(terms.TOTALS, last)) and pc.index(as_text(edge_ids), last).as_py() < 0
    )
    if no_node.all():
        raise nodes.error("it holds no ids", name)
    nodes.drop(no_node, "naming no node")
    ids = spelled_like(id_cells(nodes, name), edge_ids).combine_chunks()
    _check_unique(nodes, name, ids if options.exact_ids else comparable_ids(ids))
    return ids


def _check_unique(nodes: Sheet, name: str, ids: pa.Array) -> None:
    if are_distinct(pa.chunked_array([ids])):
        return
    codes = pc.dictionary_encode(ids).indices.to_numpy()  # numbered as they first appear
    repeated = np.flatnonzero(codes != np.arange(len(codes)))
    if len(repeated):
        row = repeated[0]
        raise nodes.error(
            f"the id {quoted(ids[row])} is a duplicate of {nodes.place_of(codes[row])}; "
            "give each node one row",
            name,
            row,
        )


def check_overlap(
    nodes: Sheet, name: str, unknown: pa.Array, unused: pa.Array, shared: int
) -> None:
    """`unknown` ids are only in the edges, and `unused` ones only in the node table."""
    in_edges, in_table = shared + len(unknown), shared + len(unused)
    if len(unknown) == 0:
        return
    twins = pc.index_in(_loosely(unknown), _loosely(unused))
    num_twins = len(twins) - twins.null_count
    if num_twins > max(len(unknown) / 2, 0.02 * in_edges):
        first = pc.index(twins.is_valid(), True).as_py()
        raise nodes.error(
            f"{num_twins:,} ids match the edges' only without leading zeros or letter case, as "
            f"{quoted(unused[twins[first].as_py()])} and {quoted(unknown[first])} do; export the "
            "ids the same way in both tables",
            name,
        )
    if shared < _MIN_OVERLAP * min(in_edges, in_table):
        raise nodes.error(
            f"it shares {shared:,} of its {in_table:,} ids with the edges: it has ids like "
            f"{quoted(unused[0])}, and they like {quoted(unknown[0])}. Check that the tables "
            f"belong together, or choose among {listed(nodes.columns)} with --node-id",
            name,
        )


def _loosely(ids: pa.Array) -> pa.Array:
    return loosely(as_text(ids))


def _id_likeness(nodes: Sheet, name: str) -> int:
    """How strongly its name, or its place where there are no names, marks a column as the id."""
    if not nodes.has_header:
        return 3 * (name == next(iter(nodes.columns)))
    if names.key_of(name) in ("id", "nodeid", "node"):
        return 4
    if names.ends_in(name, names.ID | names.MAY_IDENTIFY):
        return 2 + names.is_known(name)
    return int(names.is_row_number(name))


def _candidates(nodes: Sheet) -> list[str]:
    """Columns that are named like ids, or whose first values are distinct and no fractions."""

    def are_distinct(cells: pa.ChunkedArray) -> bool:
        first = cells[:_SAMPLE].drop_null()
        if pa.types.is_nested(cells.type) or len(first) == 0:
            return False
        return pc.count_distinct(first).as_py() >= 0.9 * len(first) - 1 and could_be_ids(first)

    return [
        name
        for position, (name, cells) in enumerate(nodes.columns.items())
        if (nodes.has_header and _id_likeness(nodes, name))
        or (position < _MAX_SEARCHED_COLUMNS and are_distinct(cells))
    ]


def _overlap(nodes: Sheet, name: str, edge_ids: pa.Array, loose_ids: pa.Array) -> float:
    """The share of the smaller table's ids that are in both, however they are padded."""
    if len(edge_ids) == 0:
        return float(_id_likeness(nodes, name) > 0)
    cells = pc.unique(spelled_like(id_cells(nodes, name), edge_ids).drop_null())
    if pa.string() in (cells.type, edge_ids.type):
        cells = _loosely(cells)
        loose_ids = loose_ids if edge_ids.type == pa.string() else _loosely(edge_ids)
    shared = pc.sum(pc.is_in(loose_ids, cells), min_count=0).as_py()
    return shared / min(len(nodes), len(edge_ids))


def _are_row_numbers(edge_ids: pa.Array, num_rows: int) -> bool:
    if not pc.all(pc.match_substring_regex(as_text(edge_ids), r"^(0|[1-9]\d{0,9})$")).as_py():
        return False
    return bool(pc.max(edge_ids.cast(pa.int64())).as_py() < num_rows)
