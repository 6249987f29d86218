import pytest

from flows.datasets.catalogue import CATALOGUE
from flows.datasets.files import dataset_file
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
