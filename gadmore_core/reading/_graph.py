"""One function for every kind of graph that users have."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from data_contracts.errors import InvalidDataError, InvalidSettingError, reading
from data_contracts.graph import Graph, LabelledGraph, attach_labels
from data_contracts.locations import STANDARD_INPUT, locate
from data_contracts.read_options import ReadOptions, flag_of
from data_contracts.wording import counted
from gadmore_core.reading._networks import read_graphml, read_networkx
from gadmore_core.reading.matrices import (
    MATRIX_EXTENSIONS,
    contents_of_data,
    graph_of_adjacency,
    read_matrix_file,
)
from gadmore_core.reading.sheets import (
    TABLE_EXTENSIONS,
    Sheet,
    SheetRequest,
    check_tables_fit,
    is_table_in_memory,
    open_sheet,
)
from gadmore_core.reading.tables import graph_of_entities, graph_of_sheets, with_node_sheet

_GRAPHML = (".graphml", ".graphml.gz", ".xml")
_FOR_TABLES = ("entity", "table", "query")


def read_graph(path: Any, nodes: Any = None, **options: Any) -> Graph:
    """Read an edge table, a graph file, PyG `Data`, a SciPy adjacency or a NetworkX graph.

    A table is a file, a folder or pattern of parts, a database, `-` for standard input, or a frame
    of pandas, Polars or Arrow. `nodes` is a node table, or a feature matrix to go with an
    adjacency. `options` are the fields of `ReadOptions`. Labels in the input are left out, and
    `graph.audit` says what was read.

    With `entity="user", link=["device", "ip"]`, a table needs no edges: its users are the nodes,
    and those that share a device or an ip are linked.
    """
    chosen = ReadOptions(**options)
    if nodes is None and (chosen.nodes_sheet or chosen.nodes_table or chosen.nodes_query):
        nodes = locate(path).whole if isinstance(path, str | Path) else path
    if all(isinstance(one, str | Path) and str(one) == STANDARD_INPUT for one in (path, nodes)):
        raise InvalidSettingError("standard input can be the edges or the nodes, but not both")
    if sparse.issparse(path) and (sparse.issparse(nodes) or isinstance(nodes, np.ndarray)):
        graph = _with_table(graph_of_adjacency(path, nodes), None, chosen)
    else:
        graph = _read(path, nodes, chosen)
    return _finished(graph, chosen)


def graph_of_tables(edges: Sheet, nodes: Sheet | None, options: ReadOptions) -> Graph:
    """What `read_graph` makes of tables that are open already. This uses them up."""
    assemble = graph_of_entities if options.entity else graph_of_sheets
    return _finished(assemble(edges, lambda: nodes, options), options)


def _finished(graph: Graph, options: ReadOptions) -> Graph:
    if options.peer_group and graph.records.peer_group is None:
        raise InvalidSettingError("a peer group is a column of the node table, and none was given")
    _note_size(graph)
    pa.default_memory_pool().release_unused()  # the tables' text, which Arrow would hold on to
    return graph


def read_labelled_graph(path: str | Path) -> LabelledGraph:
    """Read a matrix file and, beside its graph, the labels in it."""
    graph, labels = read_matrix_file(Path(path))
    with reading(path, "a graph"):
        if labels is None:
            raise InvalidDataError("it holds no labels")
        return attach_labels(graph, labels)


def _read(given: Any, nodes: Any, options: ReadOptions) -> Graph:
    if isinstance(given, str | Path):
        return _read_file(Path(given), nodes, options)
    if is_table_in_memory(given):
        return _read_tables(given, nodes, options)
    if sparse.issparse(given):
        return _with_table(graph_of_adjacency(given, None), nodes, options)
    # By their packages' names, since importing those takes longer than most graphs take to read.
    packages = {kind.__module__.partition(".")[0] for kind in type(given).__mro__}
    if "networkx" in packages:
        _refuse(_FOR_TABLES, options, "a NetworkX graph")
        return read_networkx(given, open_nodes(nodes, options), options)
    if "torch_geometric" in packages:
        return _with_table(contents_of_data(given).graph, nodes, options)
    raise InvalidDataError(
        "a graph must be a path, a DataFrame, an Arrow table, PyG Data, a SciPy sparse matrix or a "
        f"NetworkX graph, not a {type(given).__name__}; for arrays, use "
        "Graph(x=..., edge_index=...)"
    )


def _read_file(path: Path, nodes: Any, options: ReadOptions) -> Graph:
    name, location = path.name.lower(), locate(path)
    if location.has_parts or location.inner:
        return _read_tables(path, nodes, options)
    if name.endswith(MATRIX_EXTENSIONS):
        graph = read_matrix_file(path).graph
        graph.audit.read.append(
            f"{path.name}: {counted(graph.num_features, 'feature')} for each node"
        )
        return _with_table(graph, nodes, options)
    if name.endswith(_GRAPHML):
        _refuse(_FOR_TABLES, options, "GraphML")
        return read_graphml(path, open_nodes(nodes, options), options)
    if path.suffix and not name.endswith(TABLE_EXTENSIONS):
        extensions = ", ".join((*TABLE_EXTENSIONS, *MATRIX_EXTENSIONS, *_GRAPHML))
        raise InvalidDataError(f"{path}: a graph file's name must end in one of {extensions}")
    return _read_tables(path, nodes, options)


def _read_tables(edges: object, nodes: Any, options: ReadOptions) -> Graph:
    check_tables_fit(edges, nodes, encoding=options.encoding)
    node_sheet: Callable[[], Sheet | None] = partial(open_nodes, nodes, options)
    assemble = graph_of_entities if options.entity else graph_of_sheets
    with ThreadPoolExecutor(1) as pool:
        if isinstance(nodes, str | Path):
            node_sheet = pool.submit(node_sheet).result
        return assemble(open_edges(edges, options), node_sheet, options)


def open_edges(edges: object, options: ReadOptions) -> Sheet:
    """The cells of a table of edges or entities, before their meaning is known."""
    named = (options.source, options.target, options.entity, *options.link)
    request = SheetRequest(
        min_columns=2,
        named_columns=tuple(filter(None, named)),
        no_header=options.no_header,
        sheet=options.sheet,
        table=options.table,
        query=options.query,
        encoding=options.encoding,
    )
    return open_sheet(edges, "entity" if options.entity else "edge", request)


def open_nodes(nodes: Any, options: ReadOptions) -> Sheet | None:
    """The cells of the node table, if there is one."""
    request = SheetRequest(
        named_columns=tuple(filter(None, (options.node_id, options.peer_group))),
        sheet=options.nodes_sheet,
        table=options.nodes_table,
        query=options.nodes_query,
        encoding=options.encoding,
    )
    return None if nodes is None else open_sheet(nodes, "node", request)


def _with_table(graph: Graph, nodes: Any, options: ReadOptions) -> Graph:
    sheet = open_nodes(nodes, options)
    unusable = ["source", "target", "amount", "debit", "currency", "time", "status", "bipartite"]
    unusable += ["exclude", "include", "node_id"] if sheet is None else []
    _refuse([*_FOR_TABLES, *unusable], options, "a matrix")
    return graph if sheet is None else with_node_sheet(graph, sheet, options)


def _refuse(unusable: Iterable[str], options: ReadOptions, kind: str) -> None:
    for option in unusable:
        if getattr(options, option):
            raise InvalidSettingError(f"{flag_of(option)} is for tables, and this graph is {kind}")


def _note_size(graph: Graph) -> None:
    size = f"{counted(graph.num_nodes, 'node')} and {counted(graph.num_edges, 'edge')}"
    source, target = graph.edge_index
    if loops := (source == target).sum():
        size += f", with {counted(loops, 'self-loop')}"
    graph.audit.read.append(f"a graph of {size}")
    if graph.records.ends is not None and not graph.records.identifiers:
        pairs = np.minimum(source, target)
        pairs <<= 32
        pairs += np.maximum(source, target)
        pairs.sort()
        if repeats := (pairs[1:] == pairs[:-1]).sum():
            audit = f"the edges into {counted(len(pairs) - repeats, 'linked pair')}"
            graph.audit.merged.append(f"{audit}; each edge still counts as activity")
