"""`gadmore score` from file to file, on graphs of one size and different shapes."""

from benchmarks.speed._bench import SCORED_COLUMNS, Bench
from benchmarks.speed._generators import dense_communities, power_law, sparse_columns
from benchmarks.speed._report import reporting_failure
from benchmarks.tables import print_header, print_row

_SHAPES = {
    "Power-law degrees and a hub": power_law,
    "The same with 50,000 sparse columns": sparse_columns,
    "Dense communities": dense_communities,
}


def report(bench: Bench) -> None:
    print_header("Shape", "Nodes", "Edges", *SCORED_COLUMNS)
    for title, generate in _SHAPES.items():
        with reporting_failure(title):
            files = bench.graph(100_000, generate)
            counts = (f"{files.num_nodes:,}", f"{files.num_edges:,}")
            print_row(title, *counts, *bench.score(files).cells)
