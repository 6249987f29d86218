import pandas as pd

from data_contracts.storage.manifests import RunManifest
from flows.reports.summary import summary_markdown


def summarise(rows, missing=()):
    results = pd.DataFrame(rows, columns=["dataset", "seed", "auroc", "auprc"]).assign(
        method="gadmore"
    )
    manifest = RunManifest(
        run_id="0",
        suite="extended",
        seeds=list(results["seed"].unique()),
        code={},
        settings={},
        changes={},
        graphs={name: {"labels": "injected"} for name in results["dataset"]},
        missing=dict.fromkeys(missing, "no such file"),
    )
    return summary_markdown(results, manifest)


def test_the_table_by_hand_with_a_mean_that_names_its_graphs():
    rows = [
        ("cora", 0, 0.8, 0.4),
        ("cora", 1, 0.9, 0.4),
        ("facebook", 0, 0.7, 0.2),
        ("facebook", 1, 0.6, 0.4),
    ]
    summary = summarise(rows, missing=["acm"])
    assert "| cora | injected | 85.0 ± 5.0 | 40.0 ± 0.0 | 86.39 | 45.25 |" in summary
    assert "| mean of 2 |  | 75.0 ± 0.0 | 35.0 ± 5.0 | 81.07 | 27.12 |" in summary
    assert "The mean covers cora, facebook." in summary
    assert "not covered: acm." in summary


def test_no_figure_is_credited_to_the_paper_for_a_graph_that_it_lacks():
    summary = summarise([("cora", 0, 0.8, 0.4), ("books", 0, 0.4, 0.1)])
    assert "| books | injected | 40.0 | 10.0 | - | - |" in summary
    assert "| mean of 2 |  | 60.0 | 25.0 | - | - |" in summary
