import numpy as np
import pytest

from data_contracts.errors import InvalidDataError, NewerFormatError
from data_contracts.storage.formats import Format
from data_contracts.storage.tensors import MODEL, read_tensors, write_tensors
from gadmore_core.methods.model_file import load_model, save_model
from gadmore_core.methods.registry import create_method
from gadmore_core.paper.options import PaperOptions
from tests.support import QUICK, planted_graph


@pytest.fixture(scope="module")
def trained():
    method = create_method("gadmore", QUICK)
    method.fit([method.prepare_matrices(planted_graph().graph, PaperOptions())], seed=0)
    return method


@pytest.fixture
def path(trained, tmp_path):
    save_model(trained, tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def test_a_model_file_holds_the_settings_and_the_memory_banks_that_scores_need(trained, path):
    graph = trained.prepare_matrices(planted_graph(1).graph, PaperOptions())
    loaded = load_model(path)
    assert loaded.settings == trained.settings
    assert loaded.network.router.filled.sum() == 5 * 9
    np.testing.assert_array_equal(loaded.score(graph), trained.score(graph))
    loaded.network.router.memories.zero_()
    assert not np.array_equal(loaded.score(graph), trained.score(graph))


def test_a_newer_model_asks_for_an_upgrade(path):
    write_tensors(path, Format("model", MODEL.version + 1), read_tensors(path, MODEL))
    with pytest.raises(NewerFormatError, match="upgrade gadmore"):
        load_model(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: stored.arrays.pop("router.memories"),
        lambda stored: stored.arrays["backbone.first.bias"].fill(np.nan),
        lambda stored: stored.description["settings"].update({"model.width": 17}),
        lambda stored: stored.description["settings"].update({"model.width": 10**9}),
        lambda stored: stored.description.update(method="os:system"),
    ],
)
def test_a_damaged_model_is_refused_by_name(path, damage):
    stored = read_tensors(path, MODEL)
    damage(stored)
    write_tensors(path, MODEL, stored)
    with pytest.raises(InvalidDataError, match=path.name):
        load_model(path)


def test_a_truncated_model_is_refused_by_name(path):
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InvalidDataError, match=path.name):
        load_model(path)
