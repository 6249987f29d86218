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

from data_contracts.errors import InvalidDataError, reading
from data_contracts.graph import Graph
from data_contracts.limits import MAX_XML_BYTES, check_limit
from data_contracts.read_options import ReadOptions
from data_contracts.readers.sheets import Sheet, sheet_of_frame
from data_contracts.readers.tables import graph_of_sheets

_ID, _ENDS = "id", ("source", "target")


def read_graphml(path: Path, nodes: Sheet | None, options: ReadOptions) -> Graph:
    with reading(path, "GraphML"):
        check_limit(path.stat().st_size, MAX_XML_BYTES, "bytes")
        with pa.input_stream(path) as stream:
            content = io.BufferedReader(stream).read(MAX_XML_BYTES + 1)
        check_limit(len(content), MAX_XML_BYTES, "bytes or more when unpacked")
        root = ElementTree.fromstring(content)
        graphs = root.findall("{*}graph")
        if len(graphs) != 1:
            raise InvalidDataError(f"it must hold one graph, but holds {len(graphs)}")
        ids, node_data = _elements(root, "node", (_ID,))
        ends, edge_data = _elements(root, "edge", _ENDS)
    directed = graphs[0].get("edgedefault") != "undirected"
    edges = _sheet(f"{path} (edges)", ends, edge_data)
    return _graph(edges, _sheet(f"{path} (nodes)", ids, node_data), nodes, directed, options)


def read_networkx(network: Any, nodes: Sheet | None, options: ReadOptions) -> Graph:
    originals = list(network)
    is_plain = {type(node) for node in originals} in ({str}, {int}, {np.int64})
    spelling = {node: node if is_plain else repr(node) for node in originals}
    links = list(network.edges(data=True))
    ends = {name: [spelling[link[end]] for link in links] for end, name in enumerate(_ENDS)}
    edges = _sheet("the graph's edges", ends, (link[2] for link in links))
    own = _sheet("the graph's nodes", {_ID: list(spelling.values())}, network.nodes.values())
    graph = _graph(edges, own, nodes, network.is_directed(), options)
    if not is_plain:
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
    names = {key.get("id"): key.attrib["attr.name"] for key in keys if "attr.name" in key.attrib}
    defaults = {
        names[key.get("id")]: key.findtext("{*}default") for key in keys if key.get("id") in names
    }
    elements = root.findall(f".//{{*}}{tag}")
    data = [
        defaults
        | {names[cell.get("key")]: cell.text for cell in element if cell.get("key") in names}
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
    if nodes is None:
        return graph_of_sheets(edges, lambda: own, replace(options, node_id=_ID))
    if len(own.columns) > 1:
        raise own.error("they have attributes already, so a node table cannot be added")
    return graph_of_sheets(edges, lambda: nodes, options)
