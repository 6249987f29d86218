import pandas as pd
import pytest

from flows.datasets.catalogue import CATALOGUE, EXPORTS
from flows.datasets.files import dataset_file, dataset_files
from flows.datasets.suites import SUITES
from gadmore_core.paper.options import PaperOptions
from gadmore_core.reading import read_labelled_graph

# Nodes, features and anomalies, as published with each graph.
COUNTS = {
    "pubmed": (19_717, 500, 600),
    "flickr": (7_575, 12_047, 450),
    "reddit": (10_984, 64, 366),
    "yelpchi": (23_831, 32, 1_217),
    "acm": (16_484, 8_337, 597),
    "amazon": (10_224, 25, 693),
    "blogcatalog": (5_196, 8_189, 300),
    "citeseer": (3_327, 3_703, 150),
    "cora": (2_708, 1_433, 150),
    "facebook": (1_081, 576, 25),
    "weibo": (8_405, 400, 868),
    "tolokers": (11_758, 10, 2_566),
    "books": (1_418, 21, 28),
    "injamazon": (13_752, 767, 694),
}


def test_the_suites_are_the_papers_eleven_graphs_and_all_fourteen():
    assert [dataset.name for dataset in SUITES["paper"].datasets] == list(COUNTS)[:11]
    assert [dataset.name for dataset in SUITES["extended"].datasets] == list(COUNTS)
    assert [dataset.name for dataset in CATALOGUE if dataset.role == "source"] == list(COUNTS)[:4]


def test_only_three_graphs_declare_the_releases_switches():
    assert {d.name: d.options for d in CATALOGUE if d.options != PaperOptions()} == {
        "yelpchi": PaperOptions(divide_by_row_sum=True, add_self_loops=False),
        "amazon": PaperOptions(divide_by_row_sum=True),
        "facebook": PaperOptions(add_self_loops=False),
    }


def test_demo_graphs_say_that_they_are_generated_and_never_change():
    for dataset in SUITES["demo"].datasets:
        assert dataset.name.startswith("generated-") and dataset.labels == "generated"
        first = dataset_file(dataset).read_bytes()
        assert dataset_file(dataset).read_bytes() == first


@pytest.mark.parametrize("dataset", CATALOGUE, ids=lambda dataset: dataset.name)
def test_a_real_graph_passes_its_checksum_and_has_its_published_size(
    dataset, real_graphs, monkeypatch
):
    if not (real_graphs / dataset.origin.name).exists():
        pytest.skip("not in the mirror")
    monkeypatch.setenv("GADMORE_DATA_MIRROR", str(real_graphs))
    labelled = read_labelled_graph(dataset_file(dataset))
    assert (*labelled.graph.x.shape, labelled.labels.sum()) == COUNTS[dataset.name]


# Rows, labelled nodes and anomalies, and each table's first row.
TABLES = {
    "amazon-spammers": (
        (51_346, 4_902, 1_907),
        [{"source": "A23ZID5LVAJXBR", "target": "B00495ZC4G", "rating": 5}],
    ),
    "amlsim": (
        (120_558, 19_980, 1_804),
        [
            {"source": 216, "target": 14730, "amount": 163.3, "time": "2017-01-02"},
            {"node_id": 10, "init_balance": 190.81},  # fraudStep would give the label away.
        ],
    ),
    "bitcoin-otc": (
        (35_592, 316, 180),
        [{"source": 6, "target": 2, "rating": 4, "time": 1289241911.72836}],
    ),
}


@pytest.mark.parametrize("dataset", EXPORTS, ids=lambda dataset: dataset.name)
def test_a_real_export_passes_its_checksums_and_becomes_plain_tables(
    dataset, real_graphs, monkeypatch
):
    if not all((real_graphs / file.name).exists() for file in dataset.origin.files):
        pytest.skip("not in the mirror")
    monkeypatch.setenv("GADMORE_DATA_MIRROR", str(real_graphs))
    files = dataset_files(dataset)
    *tables, labels = (pd.read_csv(one) for one in (files.path, files.nodes, files.labels) if one)
    counts = (len(tables[0]), len(labels), labels["label"].sum())
    assert (counts, [table.head(1).to_dict("records")[0] for table in tables]) == TABLES[
        dataset.name
    ]
    assert dataset in SUITES["real"].datasets
