"""Matrix Market files, gzipped or not, that hold an adjacency matrix."""

from pathlib import Path

from scipy import io

from data_contracts.limits import check_graph_size
from data_contracts.memory import check_graph_fits
from gadmore_core.reading.matrices._contents import FileContents, graph_of_adjacency


def read_matrix_market(path: Path) -> FileContents:
    num_rows, num_columns, num_entries, *_ = io.mminfo(path)
    check_graph_size(max(num_rows, num_columns), num_entries)
    check_graph_fits(max(num_rows, num_columns), num_entries)
    graph = graph_of_adjacency(io.mmread(path, spmatrix=False), None)
    graph.audit.inferred.append("nodes are numbered from 0, so the file's row 1 is node 0")
    return FileContents(graph, None)
