import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from gadmore_core import Detector, read_graph
from tests.support import EXAMPLE, ROOT

TABLES = (EXAMPLE[0], "--nodes", EXAMPLE[1])


@pytest.fixture(scope="module")
def nodes():
    """The example's scores, with its planted labels and each account's number of rows."""
    scores = Detector.pretrained().score(read_graph(*EXAMPLE)).set_index("node_id")
    truth = pd.read_csv(ROOT / "examples" / "truth.csv", dtype=str)
    planted = truth["account"]
    ends = pd.read_csv(EXAMPLE[0], dtype=str)[["sender", "receiver"]].stack()
    rows = ends.value_counts().reindex(scores.index, fill_value=0)
    return scores.assign(label=scores.index.isin(planted).astype(int), rows=rows)


def figures(gadmore, labels, *flags):
    labels["label"].to_csv("labels.csv")
    status, printed = gadmore("evaluate", *TABLES, "--labels", "labels.csv", "-o", "out", *flags)
    assert status == 0, printed.err
    return pd.read_csv("out/evaluation.csv").set_index(["ranking", "metric"]), printed.out


def test_only_labelled_nodes_are_judged_and_nothing_is_learned(gadmore, nodes, tmp_path):
    judged = nodes.iloc[::2]
    table, printed = figures(gadmore, judged)
    for ranking, column in {"detector": "score", "row-count": "rows", "groups": "groups"}.items():
        for metric, oracle in {"auroc": roc_auc_score, "auprc": average_precision_score}.items():
            expected = oracle(judged["label"], judged[column])
            assert table.loc[(ranking, metric), "value"] == pytest.approx(expected, abs=1e-5)
    assert table.loc[("detector", "precision@20"), "value"] == judged["label"].head(20).mean()
    assert table.loc[("chance", "auroc"), "value"] == 0.5
    assert "Judged 200 of 400 nodes" in printed
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert written == {"evaluation.csv", "evaluation.parquet", "metrics.png", "curves.png"}


def test_it_says_what_verdicts_would_gain(gadmore, nodes):
    # The zero-shot score cannot know that these are the wanted accounts, but verdicts can.
    is_wanted = pd.read_csv(EXAMPLE[1], dtype=str).set_index("account")["country"] == "BW"
    table, printed = figures(gadmore, nodes.assign(label=is_wanted.astype(int)))
    value = table["value"]
    assert value["cross-validated", "auroc"] > 0.95 > 0.7 > value["detector", "auroc"]
    assert value["review_order", "found@100"] > value["rank", "found@100"] + 0.3
    assert f"100 reviews find {value['review_order', 'found@100']:.0%}" in printed


def test_a_list_of_anomalies_alone_needs_a_word_on_the_rest(gadmore, nodes):
    table, _ = figures(gadmore, nodes[nodes["label"] == 1], "--rest-is-normal")
    expected = roc_auc_score(nodes["label"], nodes["score"])
    assert table.loc[("detector", "auroc"), "value"] == pytest.approx(expected, abs=1e-5)
    status, printed = gadmore("evaluate", *TABLES, "--labels", "labels.csv")
    assert status == 2 and "--rest-is-normal" in printed.err


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("id,label\nx,1\ny,0\n", "check that the files belong together"),
        ("id,label\n011461,0\n005860,0\n", "needs both anomalous and normal"),
    ],
)
def test_labels_that_measure_nothing_are_refused(gadmore, write, labels, cause):
    status, printed = gadmore("evaluate", *TABLES, "--labels", write("l.csv", labels))
    assert status == 2 and "l.csv" in printed.err and cause in printed.err
