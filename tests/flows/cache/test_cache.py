import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from data_contracts.errors import InvalidDataError
from data_contracts.storage.manifests import MANIFEST_FILE
from flows.cache import cached_labels, cached_preparation, load_labels, load_prepared, pin
from flows.scoring.folders import GraphFiles
from gadmore_core.methods.registry import create_method
from gadmore_core.paper.options import PaperOptions
from gadmore_core.reading import read_graph
from tests.support import planted_graph

PLANTED = planted_graph()


def write_graph(path, x=PLANTED.graph.x):
    np.savez(path, x=x, edge_index=PLANTED.graph.edge_index, y=PLANTED.labels)
    return path


@pytest.fixture
def path(tmp_path):
    return write_graph(tmp_path / "graph.npz")


def pinned(path, **files):
    return pin(GraphFiles("graph", path, **files))


def prepare(path, changes=None, **options):
    method = create_method("gadmore", changes)
    return cached_preparation(pinned(path), method, PaperOptions(**options))


def assert_is_fresh(entry, path):
    found = load_prepared(entry)
    expected = create_method("gadmore").prepare_matrices(read_graph(path), PaperOptions())
    assert list(found.columns) == list(expected.columns)
    np.testing.assert_equal(found.columns, expected.columns)
    np.testing.assert_equal(found.matrices["hops"], expected.matrices["hops"])
    assert (found.matrices["operator"] != expected.matrices["operator"]).nnz == 0


def test_the_cache_returns_what_would_be_computed(path):
    assert not prepare(path).reused
    assert prepare(path).reused
    assert_is_fresh(prepare(path), path)
    assert load_labels(cached_labels(pinned(path))).labels.tolist() == PLANTED.labels.tolist()


def test_a_renamed_file_and_a_training_setting_still_hit(path, tmp_path):
    prepare(path)
    assert prepare(shutil.copy(path, tmp_path / "Amazon.npz"), {"training.epochs": 1}).reused


def test_a_changed_file_setting_or_option_misses(path):
    prepare(path)
    assert not prepare(path, {"alignment.num_columns": 16}).reused
    assert not prepare(path, {"alignment.num_hops": 3}).reused
    assert not prepare(path, add_self_loops=False).reused
    x = PLANTED.graph.x.copy()
    x[-1, -1] += 1
    entry = prepare(write_graph(path, x))
    assert not entry.reused
    assert_is_fresh(entry, path)


def test_new_labels_are_read_again_and_leave_the_preparation_alone(path, write):
    method, hits = create_method("degree"), []
    for label in (0, 1):
        graph = pinned(path, labels=write("labels.csv", f"id,label\n5,{label}\n2,{1 - label}\n"))
        known = load_labels(cached_labels(graph))
        assert (known.nodes.tolist(), known.labels.tolist()) == ([2, 5], [1 - label, label])
        hits.append(cached_preparation(graph, method).reused)
    assert hits == [False, True]


def test_a_file_that_changes_during_a_run_is_not_stored_under_its_old_key(path):
    graph = pinned(path)
    write_graph(path, PLANTED.graph.x + 1)
    with pytest.raises(InvalidDataError, match="changed during the run"):
        cached_preparation(graph, create_method("degree"))


def test_only_methods_that_prepare_alike_share_an_entry(path):
    def key(name):
        return cached_preparation(pinned(path), create_method(name)).folder

    assert key("gadmore") == key("gadmore-untrained") != key("gadmore-plus")
    assert key("gcn") == key("gat") != key("bwgnn")
    assert key("degree") != key("row-count")


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    content[-20] ^= 1
    file.write_bytes(content)


@pytest.mark.parametrize(
    "damage", [flip_a_byte, lambda f: f.write_bytes(b""), lambda f: f.unlink()]
)
@pytest.mark.parametrize("name", ["nodes.parquet", "matrices.safetensors", MANIFEST_FILE])
def test_a_damaged_entry_is_rebuilt(path, name, damage):
    damage(prepare(path).folder / name)
    entry = prepare(path)
    assert not entry.reused
    assert_is_fresh(entry, path)


def test_an_interrupted_build_is_not_an_entry(path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("flows.cache._prepared.write_matrices", interrupt)
        prepare(path)
    assert not prepare(path).reused


def test_simultaneous_requests_build_once(path):
    with ThreadPoolExecutor(4) as pool:
        entries = list(pool.map(cached_labels, [pinned(path)] * 4))
    assert sorted(entry.reused for entry in entries) == [False, True, True, True]
