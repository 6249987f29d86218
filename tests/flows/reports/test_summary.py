import pandas as pd
import pytest

from data_contracts.storage.manifests import RunManifest
from flows.reports.paper_figures import paper_figure
from flows.reports.summary import summary_markdown
from flows.reports.tables import summarised, summary_table

TARGETS = ("acm", "citeseer", "cora", "blogcatalog", "facebook", "weibo", "amazon")


def summarise(rows, missing=()):
    results = pd.DataFrame(rows, columns=["dataset", "seed", "auroc"]).assign(method="gadmore")
    manifest = RunManifest(
        run_id="0",
        suite="extended",
        seeds=list(results["seed"].unique()),
        code={},
        settings={"gadmore": {}},
        changes={},
        graphs={name: {"labels": "injected", "role": "target"} for name in results["dataset"]},
        missing=dict.fromkeys(missing, "no such file"),
    )
    return summary_markdown({"AUROC": summary_table(summarised(results, "auroc"))}, manifest)


def test_the_table_by_hand_with_a_mean_that_names_its_graphs():
    rows = [("cora", 0, 0.8), ("cora", 1, 0.9), ("facebook", 0, 0.7), ("facebook", 1, 0.6)]
    summary = summarise(rows, missing=["acm"])
    assert "| method | cora | facebook | mean of 2 |" in summary
    assert "| gadmore | 85.0 ± 5.0 (86.4) | 65.0 ± 5.0 (75.8) | 75.0 ± 0.0 (81.1) |" in summary
    assert "The mean covers cora, facebook." in summary and "brackets are the paper's" in summary
    assert "not covered: acm." in summary


def test_no_figure_is_credited_to_the_paper_for_a_graph_that_it_lacks():
    assert "| 80.0 (86.4) | 40.0 | 60.0 |" in summarise([("cora", 0, 0.8), ("books", 0, 0.4)])


def test_a_users_graph_is_not_compared_with_the_papers_graph_of_that_name():
    results = pd.DataFrame([{"method": "gadmore", "dataset": "cora", "seed": 0, "auroc": 0.8}])
    assert "| 80.0 | 80.0 |" in summary_table(summarised(results, "auroc", beside_paper=False))


@pytest.mark.parametrize(
    ("method", "averages"),
    [("gcn", (46.02, 8.07)), ("gadmore", (82.09, 36.96)), ("arc-10shot", (75.28, 30.98))],
)
def test_the_papers_figures_add_up_to_its_printed_averages(method, averages):
    for metric, average in zip(("auroc", "auprc"), averages, strict=True):
        total = sum(paper_figure(method, graph, metric)[0] for graph in TARGETS)
        assert total / 7 == pytest.approx(average, abs=0.006)
