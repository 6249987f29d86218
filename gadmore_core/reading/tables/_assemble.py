"""Join the tables into a graph. Its nodes are in order of id, whatever order the rows had."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.graph import Array, Graph
from data_contracts.id_spellings import comparable_ids
from data_contracts.limits import MAX_FEATURE_MAGNITUDE
from data_contracts.read_options import ReadOptions
from data_contracts.records import MIN_PEERS, NOBODY, Column, Records
from data_contracts.threads import in_threads
from data_contracts.wording import counted, listed, quoted
from gadmore_core.reading import names
from gadmore_core.reading.cells import CellReader, described, recounted, usable_columns
from gadmore_core.reading.events import changing_rows, read_entity_events, read_events, row_of_each
from gadmore_core.reading.parties import (
    Ends,
    EntityColumns,
    end_columns,
    entity_columns,
    id_order,
    id_space,
    prefixed,
    read_edge_ids,
    read_entity_ids,
    read_holder_column,
    read_link_values,
)
from gadmore_core.reading.roles import with_roles
from gadmore_core.reading.sheets import Sheet, as_text
from gadmore_core.reading.tables._identifiers import note_sharing, with_levels
from gadmore_core.reading.tables._node_ids import check_overlap, node_id_column, read_node_ids
from gadmore_core.reading.tables._row_counts import note_rows

_BLOCK_EDGES = 2**16


def graph_of_sheets(
    edges: Sheet, node_sheet: Callable[[], Sheet | None], options: ReadOptions
) -> Graph:
    """`node_sheet` is called late, so that it can be read while the edges' ids are numbered."""
    audit, edge_names = Audit(), list(edges.columns)
    ends = end_columns(edges, options)
    edges.require_in_every_part(ends)
    audit.inferred.append(
        f"each row is an edge from column {ends.source} to column {ends.target} (--source and "
        "--target override)"
    )
    read_holder_column(edges, ends, options, audit)
    ids, positions, are_prefixed = read_edge_ids(edges, ends, options, audit)
    for name in ends:
        del edges.columns[name]  # their text is the largest thing in memory
    nodes = node_sheet()
    _check_named_columns(edges if nodes is None else nodes, edge_names, options)
    if nodes is not None:
        id_column, ids, rows = _joined(nodes, ids, ends if are_prefixed else None, options, audit)
    elif len(edges) == 0:
        raise edges.error("it has no rows, and no node table was given")
    order = id_order(ids)

    records = read_events(edges, ends, _renumbered(positions, order), options, audit)
    del positions
    edges.columns.clear()
    note_rows(edges, audit)
    if nodes is not None:
        records = _with_node_columns(records, nodes, id_column, rows[order], options, audit)
    edge_index = records.links()
    return Graph(
        x=np.empty((len(ids), 0)),
        edge_index=edge_index,
        node_ids=pd.Index(ids.take(order).to_pandas()),
        records=with_roles(records, len(ids), audit),
        audit=audit,
    )


def graph_of_entities(
    sheet: Sheet, node_sheet: Callable[[], Sheet | None], options: ReadOptions
) -> Graph:
    """The nodes are a table's entities, and the edges link those that share a value."""
    audit, columns = Audit(), entity_columns(sheet, options)
    sheet.require_in_every_part([columns.entity])
    audit.inferred.append(
        f"each row belongs to the entity in column {columns.entity}, and entities are linked by "
        f"the values that they share in {listed(columns.links)}"
    )
    ids, entities = read_entity_ids(sheet, columns, options, audit)
    values, links = zip(
        *(read_link_values(sheet, name, options, audit) for name in columns.links), strict=True
    )
    num_entities, nodes = len(ids), node_sheet()
    _check_named_columns(sheet if nodes is None else nodes, list(sheet.columns), options)
    if nodes is not None:
        id_column, ids, rows = _joined(nodes, ids, None, options, audit)
    order = id_order(ids)
    (entities,) = _renumbered(entities[None], order)
    peers = None
    if options.peer_group and (nodes is None or not nodes.find(options.peer_group)):
        peers = _own_peers(sheet, columns, entities, len(ids), options, audit)
        options = replace(options, peer_group=None)

    records = read_entity_events(sheet, columns, entities, links, len(ids), options, audit)
    sheet.columns.clear()
    note_rows(sheet, audit)
    pairs = zip(records.identifiers, values, strict=True)
    identifiers = in_threads(lambda pair: with_levels(*pair), pairs, len(sheet))
    records = replace(records, identifiers=tuple(identifiers), peer_group=peers)
    audit.read.append(
        f"{columns.entity}: {num_entities:,} entit{'y' if num_entities == 1 else 'ies'}"
    )
    assert records.ends is not None
    for column in identifiers:
        note_sharing(column, records.ends[0], audit)
    if nodes is not None:
        records = _with_node_columns(records, nodes, id_column, rows[order], options, audit)
    return Graph(
        x=np.empty((len(ids), 0)),
        edge_index=records.links(),
        node_ids=pd.Index(ids.take(order).to_pandas()),
        records=records,
        audit=audit,
    )


def with_node_sheet(graph: Graph, nodes: Sheet, options: ReadOptions) -> Graph:
    """Add a node table to a graph from a matrix, whose ids are its row numbers."""
    _check_named_columns(nodes, [], options)
    name, ids, rows = _joined(nodes, pa.array(graph.node_ids), None, options, graph.audit)
    if len(ids) > graph.num_nodes:
        raise nodes.error(
            f"it has the node {quoted(ids[graph.num_nodes])}, but the graph's nodes are numbered "
            f"0 to {graph.num_nodes - 1}",
            name,
            rows[graph.num_nodes],
        )
    records = _with_node_columns(Records(), nodes, name, rows, options, graph.audit)
    return Graph(x=graph.x, edge_index=graph.edge_index, records=records, audit=graph.audit)


def _check_named_columns(sheet: Sheet, other_names: list[str], options: ReadOptions) -> None:
    """A column to exclude or include may be in this sheet, or among the other names."""
    columns = list(dict.fromkeys([*other_names, *sheet.columns]))
    keys = set(map(names.key_of, columns)) if options.exclude or options.include else set()
    for name in (*options.exclude, *options.include):
        if names.key_of(str(name)) not in keys:
            raise sheet.error(f"there is no column {name!r}; the columns are {listed(columns, 40)}")


def _joined(
    nodes: Sheet,
    edge_ids: pa.Array,
    sides: Ends | None,
    options: ReadOptions,
    audit: Audit,
) -> tuple[str | None, pa.Array, Array]:
    """The id column, all the ids with the edges' first, and each id's row in the table or -1."""
    if len(nodes) == 0:
        raise nodes.error("it has no rows")
    name = options.node_id and nodes.require(options.node_id)
    if sides:
        name, side = _column_of_a_side(nodes, sides, name)
        nodes.columns[name] = prefixed(side, nodes.columns[name])
    name = name or node_id_column(nodes, edge_ids)
    if name is None:
        listed_ids = pa.array(np.arange(len(nodes)))
        audit.inferred.append(f"{nodes.title} has no ids, so its rows are the nodes 0, 1, 2, ...")
    else:
        listed_ids = read_node_ids(nodes, name, edge_ids, options)
        audit.inferred.append(f"column {name} is the node's id (--node-id overrides)")
    if len(edge_ids) == 0:
        edge_ids = edge_ids.cast(listed_ids.type)
    elif listed_ids.type != edge_ids.type:
        listed_ids, edge_ids = as_text(listed_ids), as_text(edge_ids)

    found = pc.index_in(edge_ids, listed_ids)
    if found.null_count and not options.exact_ids:
        found = pc.index_in(comparable_ids(edge_ids), comparable_ids(listed_ids))
    rows = found.fill_null(-1).to_numpy()
    unlinked = np.flatnonzero(np.bincount(rows + 1, minlength=len(nodes) + 1)[1:] == 0)
    unlisted, unused = edge_ids.filter(rows < 0), listed_ids.take(unlinked)
    check_overlap(nodes, name or "", unlisted, unused, len(edge_ids) - len(unlisted))
    example = f", such as {quoted(pc.min(unlisted))}" if len(unlisted) else ""
    audit.unmatched.append(
        f"{counted(len(unlisted), 'id')} only in the edges{example}, and {len(unlinked):,} only in "
        f"{nodes.title}" + ("; all are scored" if len(unlisted) or len(unlinked) else "")
    )
    return name, pa.concat_arrays([edge_ids, unused]), np.append(rows, unlinked)


def _column_of_a_side(nodes: Sheet, sides: Ends, given: str | None) -> tuple[str, str]:
    """The node table's column of ids, and the end of the edges whose nodes it lists."""
    for side in sides:
        for name in [given] if given else nodes.columns:
            if names.key_of(id_space(name)) == names.key_of(id_space(side)):
                return name, side
    raise nodes.error(f"with --bipartite, its id column must be {sides.source} or {sides.target}")


def _renumbered(edge_index: Array, order: Array) -> Array:
    position, renumbered = np.empty(len(order) + 1, np.int32), np.empty(edge_index.shape, np.int64)
    position[order], position[NOBODY] = np.arange(len(order)), NOBODY

    def fill(start: int) -> None:
        edges = slice(start, start + _BLOCK_EDGES)
        renumbered[:, edges] = position.take(edge_index[:, edges])

    in_threads(fill, range(0, edge_index.shape[1], _BLOCK_EDGES), edge_index.shape[1])
    return renumbered


def _with_node_columns(
    records: Records,
    nodes: Sheet,
    id_column: str | None,
    rows: Array,
    options: ReadOptions,
    audit: Audit,
) -> Records:
    note_rows(nodes, audit)
    peer_group, reader = records.peer_group, CellReader(nodes, options, audit)
    taken = [id_column] if id_column else []
    if options.peer_group:
        name = nodes.require(options.peer_group)
        peer_group = reader.category(name).take(rows)
        _note_peers(peer_group, audit)
        taken.append(name)
    dates = {name for name in nodes.columns if names.mentions(name, {"date"})}
    columns = usable_columns(reader, taken, dates, (), MAX_FEATURE_MAGNITUDE)
    columns = [replace(column, name=reader.title(column.name)) for column in columns]
    if columns:
        audit.inferred.append(f"the nodes' features are {described(columns)} (--exclude overrides)")

    def reorder(position: int) -> None:  # in place, so that few copies are held at a time
        columns[position] = columns[position].take(rows)

    if not np.array_equal(rows, np.arange(len(nodes))):
        in_threads(reorder, range(len(columns)), len(rows))
    # An entity table has node columns of its own, which the node table may list again.
    keys = {names.key_of(column.name) for column in columns if records.node_columns}
    for own in records.node_columns:
        if nodes.has_header and names.key_of(own.name) in keys:
            audit.merged.append(f"{own.name} is in both tables, and is read from {nodes.title}")
        else:
            columns.append(own)
    return replace(records, node_columns=tuple(columns), peer_group=peer_group)


def _own_peers(
    sheet: Sheet,
    columns: EntityColumns,
    entities: Array,
    num_nodes: int,
    options: ReadOptions,
    audit: Audit,
) -> Column:
    """The peer group from a column of the entity table, which then is no feature."""
    assert options.peer_group is not None
    name, rows = sheet.require(options.peer_group), row_of_each(entities, num_nodes)
    groups = CellReader(sheet, options, audit).category(name)
    if (changes := changing_rows(groups, entities, rows)).any():
        row = changes.argmax()
        raise sheet.error(
            f"it differs from {sheet.place_of(rows[entities[row]])} of the same "
            f"{columns.entity}, so it cannot be the peer group; choose a column that never does",
            name,
            row,
        )
    if name not in (columns.entity, *columns.links):
        del sheet.columns[name]
    peers = recounted(groups.take(rows))
    _note_peers(peers, audit)
    return peers


def _note_peers(peers: Column, audit: Audit) -> None:
    sizes = np.bincount(peers.values[~np.isnan(peers.values)].astype(int))
    large = [peers.levels[level] for level in np.flatnonzero(sizes >= MIN_PEERS)]
    if large:
        audit.inferred.append(f"each node is judged within its {peers.name}: {listed(large, 5)}")
    if rest := len(peers.values) - sizes[sizes >= MIN_PEERS].sum():
        audit.ignored.append(
            f"the {peers.name} of {counted(rest, 'node')} with no group of {MIN_PEERS} or more, "
            "which are judged against everyone"
        )
