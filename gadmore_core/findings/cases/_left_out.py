"""The columns that scoring has no use for and a person has, such as names and memos."""

from copy import copy
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.graph import Array, Graph
from data_contracts.locations import locate
from data_contracts.read_options import ReadOptions
from gadmore_core.learning import positions_of
from gadmore_core.reading import graph_of_tables, open_edges, open_nodes, read_graph
from gadmore_core.reading.matrices import MATRIX_EXTENSIONS
from gadmore_core.reading.parties import end_columns, entity_columns
from gadmore_core.reading.sheets import Sheet, as_text, check_tables_fit

_GRAPH_FILES = (*MATRIX_EXTENSIONS, ".graphml", ".graphml.gz", ".xml")
_ROWS_COMPARED = 1000


@dataclass(frozen=True)
class LeftOut:
    """Columns of text by name, with a cell for each event or for each node."""

    events: dict[str, pa.ChunkedArray] = field(default_factory=dict)
    nodes: dict[str, pa.ChunkedArray] = field(default_factory=dict)

    def of_events(self, events: Array) -> list[tuple[str, list[str | None]]]:
        """Each column's name, with its cells for these events."""
        return [(name, cells.take(events).to_pylist()) for name, cells in self.events.items()]

    def of_node(self, node: int) -> list[tuple[str, str]]:
        """The name and the text of each of a node's cells that is not empty."""
        cells = ((name, own[int(node)].as_py()) for name, own in self.nodes.items())
        return [(name, cell) for name, cell in cells if cell is not None]


def read_in_full(path: Path, nodes: Path | None, options: ReadOptions) -> tuple[Graph, LeftOut]:
    """What `read_graph` gives, and what it leaves out of any tables."""
    if path.name.lower().endswith(_GRAPH_FILES):
        return read_graph(path, nodes, **asdict(options)), LeftOut()
    if nodes is None and (options.nodes_sheet or options.nodes_table or options.nodes_query):
        nodes = locate(path).whole
    check_tables_fit(path, nodes, encoding=options.encoding)
    edge_sheet, node_sheet = open_edges(path, options), open_nodes(nodes, options)
    spare_nodes = None if node_sheet is None else _spare(node_sheet)
    graph = graph_of_tables(_spare(edge_sheet), spare_nodes, options)
    return graph, left_out_of(graph, edge_sheet, node_sheet, options)


def left_out_of(graph: Graph, edges: Sheet, nodes: Sheet | None, options: ReadOptions) -> LeftOut:
    """For a graph that was made of these tables. What `--exclude` names stays out."""
    of_nodes = {} if nodes is None else _of_nodes(graph, nodes, options)
    return LeftOut(_of_events(graph, edges, options), of_nodes)


def _spare(sheet: Sheet) -> Sheet:
    """A copy for reading to use up."""
    spare = copy(sheet)
    spare.columns = dict(sheet.columns)
    return spare


def _of_events(graph: Graph, sheet: Sheet, options: ReadOptions) -> dict[str, pa.ChunkedArray]:
    records, origin = graph.records, graph.records.origin
    assert origin is not None
    ends = entity_columns(sheet, options)[:1] if options.entity else end_columns(sheet, options)
    shown = [column.name for column in (*records.edge_columns, *records.node_columns)]
    columns = _others(sheet, [*ends, *shown, *options.exclude])
    if not columns:
        return {}
    rows = pc.index_in(_places(origin.parts, origin.rows), _places(sheet.parts, sheet.row_numbers))
    columns = {name: cells.take(rows) for name, cells in columns.items()}
    ids = None if origin.ids is None else as_text(origin.ids)
    return {name: cells for name, cells in columns.items() if ids is None or not cells.equals(ids)}


def _places(parts: pa.DictionaryArray | None, rows: Array) -> pa.Array:
    """One number for each row of each part."""
    part = 0 if parts is None else parts.indices.to_numpy()
    return pa.array(np.left_shift(part, 32, dtype=np.int64) | rows)


def _of_nodes(graph: Graph, sheet: Sheet, options: ReadOptions) -> dict[str, pa.ChunkedArray]:
    shown = filter(None, (*graph.records.node_columns, graph.records.peer_group))
    columns = _others(sheet, [*(column.name for column in shown), *options.exclude])
    if len(columns) < 2:
        return {}

    def nodes_in(cells: pa.ChunkedArray) -> Array:
        return positions_of(pd.Series(cells, dtype="string"), graph.node_ids)

    # A column such as a parent account may hold ids too, but it does not name every node once.
    matches = {
        name: len(set(nodes_in(cells[:_ROWS_COMPARED]).tolist()) - {-1})
        for name, cells in columns.items()
    }
    id_column = sheet.find(options.node_id or "") or max(matches, key=matches.__getitem__)
    nodes, rows = nodes_in(as_text(sheet.columns[id_column])), np.full(graph.num_nodes + 1, -1)
    rows[nodes] = np.arange(len(nodes))
    taken = pa.array(rows[:-1], mask=rows[:-1] < 0)
    return {name: cells.take(taken) for name, cells in columns.items() if name != id_column}


def _others(sheet: Sheet, names: list[str]) -> dict[str, pa.ChunkedArray]:
    """The sheet's columns besides these, as text. Those that are empty or hold lists are no use."""
    known = {sheet.find(name) or sheet.find(name.removeprefix("column ")) for name in names}
    return {
        name: as_text(cells)
        for name, cells in sheet.columns.items()
        if name not in known
        and cells.null_count < len(cells)
        and not pa.types.is_nested(cells.type)
    }
