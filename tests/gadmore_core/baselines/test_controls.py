import pandas as pd

from gadmore_core import read_graph
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.methods.registry import create_method


def test_the_row_count_includes_rows_that_are_not_edges_and_needs_no_fit():
    rows = [("a", "b", "completed")] * 2 + [("a", "c", "failed"), ("b", None, "completed")]
    rows += [("c", "c", "completed")]
    table = pd.DataFrame(rows, columns=["sender", "receiver", "status"])
    graph = read_graph(table.assign(amount=[10, 20, 30, 40, 50]))
    scores = create_method("row-count").assess(AnalysedGraph(graph)).scores
    assert graph.num_edges == 3
    assert dict(zip(graph.node_ids, scores, strict=True)) == {"a": 3, "b": 3, "c": 2}
