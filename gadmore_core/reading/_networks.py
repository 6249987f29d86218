"""GraphML files and NetworkX graphs, each as a table of edges and a table of nodes."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.errors import InvalidDataError, reading
from data_contracts.graph import Graph
from data_contracts.limits import MAX_XML_BYTES, check_limit
from data_contracts.read_options import ReadOptions
from data_contracts.wording import listed
from gadmore_core.reading import names
from gadmore_core.reading.parties import id_cells
from gadmore_core.reading.sheets import Sheet, sheet_of_frame
from gadmore_core.reading.tables import graph_of_sheets

_ID, _ENDS = "id", ("source", "target")


def read_graphml(path: Path, nodes: Sheet | None, options: ReadOptions) -> Graph:
    """Read the GraphML file at `path`, with the node table `nodes` if there is one."""
    with reading(path, "GraphML"):
        check_limit(path.stat().st_size, MAX_XML_BYTES, "bytes")
        with pa.input_stream(path) as stream:
            content = io.BufferedReader(stream).read(MAX_XML_BYTES + 1)
        check_limit(len(content), MAX_XML_BYTES, "bytes or more when unpacked")
        root = ElementTree.fromstring(content)
        graphs = root.findall("{*}graph")
        if len(graphs) != 1:
            raise InvalidDataError(
                f"it must hold one graph in GraphML, but holds {len(graphs)}. Export other XML, "
                "such as a bank's statement, as a table"
            )
        ids, node_data = _elements(root, "node", (_ID,))
        ends, edge_data = _elements(root, "edge", _ENDS)
    directed = graphs[0].get("edgedefault") != "undirected"
    edges = _sheet(f"{path} (edges)", ends, edge_data)
    return _graph(edges, _sheet(f"{path} (nodes)", ids, node_data), nodes, directed, options)


def read_networkx(network: Any, nodes: Sheet | None, options: ReadOptions) -> Graph:
    """Read a NetworkX graph, with the node table `nodes` if there is one."""
    originals = list(network)
    is_plain = {type(node) for node in originals} in ({str}, {int}, {np.int64})
    spelling = {node: node if is_plain else repr(node) for node in originals}
    links = list(network.edges(data=True))
    ends = {name: [spelling[link[end]] for link in links] for end, name in enumerate(_ENDS)}
    edges = _sheet("the graph's edges", ends, (link[2] for link in links))
    own = _sheet("the graph's nodes", {_ID: list(spelling.values())}, network.nodes.values())
    graph = _graph(edges, own, nodes, network.is_directed(), options)
    if not is_plain and not _named_ids(own, options):
        meaning = {text: node for node, text in spelling.items()}
        ids = [meaning.get(text, text) for text in graph.node_ids]
        graph.node_ids = pd.Index(ids, dtype=object, tupleize_cols=False)
    return graph


def _elements(
    root: ElementTree.Element, tag: str, own: tuple[str, ...]
) -> tuple[dict[str, list[str]], list[dict[str, str | None]]]:
    """The named XML attributes of each such element, and its data."""
    keys = [key for key in root.iterfind("{*}key") if key.get("for", "all") in (tag, "all")]
    # A key without a name holds an editor's drawing instructions.
    titles = {key.get("id"): key.attrib["attr.name"] for key in keys if "attr.name" in key.attrib}
    defaults = {
        titles[key.get("id")]: key.findtext("{*}default") for key in keys if key.get("id") in titles
    }
    elements = root.findall(f".//{{*}}{tag}")
    data = [
        defaults
        | {titles[cell.get("key")]: cell.text for cell in element if cell.get("key") in titles}
        for element in elements
    ]
    return {name: [element.attrib[name] for element in elements] for name in own}, data


def _sheet(name: str, ids: dict[str, list[Any]], data: Iterable[Mapping[Any, Any]]) -> Sheet:
    frame = pd.concat([pd.DataFrame(ids), pd.DataFrame(list(data))], axis=1)
    return sheet_of_frame(frame, name)


def _graph(
    edges: Sheet, own: Sheet, nodes: Sheet | None, directed: bool, options: ReadOptions
) -> Graph:
    directed = options.directed or (directed and not options.undirected)
    options = replace(
        options, source=_ENDS[0], target=_ENDS[1], directed=directed, undirected=not directed
    )
    drawing = [name for sheet in (edges, own) for name in _remove_drawing(sheet, options)]
    if name := _named_ids(own, options):
        _rename_nodes(edges, own, name)
    if nodes is None:
        graph = graph_of_sheets(
            edges, lambda: own, replace(options, node_id=options.node_id or _ID)
        )
    elif len(own.columns) > 1:
        raise own.error("they have attributes already, so a node table cannot be added")
    else:
        graph = graph_of_sheets(edges, lambda: nodes, options)
    if drawing:
        graph.audit.ignored.append(
            f"{listed(dict.fromkeys(drawing))}: how the graph is drawn (--include overrides)"
        )
    return graph


def _named_ids(own: Sheet, options: ReadOptions) -> str | None:
    """The attribute that `--node-id` names, if the nodes have it."""
    name = options.node_id and own.find(options.node_id)
    return name if name != _ID else None


def _rename_nodes(edges: Sheet, own: Sheet, name: str) -> None:
    """igraph calls its nodes n0, n1 and so on, and keeps their real ids in an attribute."""
    old, new = own.columns.pop(_ID), id_cells(own, name)
    if new.null_count:
        raise own.error("the id is missing", name, pc.index(new.is_null(), True).as_py())
    for end in _ENDS:
        positions = pc.index_in(edges.columns[end], old.combine_chunks())
        if positions.null_count:
            row = pc.index(positions.is_null(), True).as_py()
            raise edges.error(f"its node is not listed, and so has no {name}", end, row)
        edges.columns[end] = new.take(positions)


def _remove_drawing(sheet: Sheet, options: ReadOptions) -> list[str]:
    """Gephi saves each node's position, colour and size, which say nothing about the node."""
    by_key = {names.key_of(name): name for name in sheet.columns}
    keys = [key for group in names.DRAWING if by_key.keys() >= set(group) for key in group]
    keys += sorted(names.WITH_DRAWING & by_key.keys()) if keys else []
    named = {sheet.find(name) for name in (*options.include, *options.exclude)}
    drawing = [by_key[key] for key in keys if by_key[key] not in named]
    for name in drawing:
        del sheet.columns[name]
    return drawing
