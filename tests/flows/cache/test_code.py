import numpy as np
import pytest

from flows import cache
from flows.cache import _code
from flows.scoring.folders import GraphFiles
from gadmore_core.methods.registry import create_method
from tests.support import planted_graph, save_graph


def test_a_methods_digest_follows_the_code_that_it_imports_and_no_other(tmp_path, monkeypatch):
    core = tmp_path / "gadmore_core"
    core.mkdir()
    monkeypatch.setattr(_code, "_ROOT", tmp_path)

    def digest(shared, other):
        (core / "method.py").write_text("def f():\n    from gadmore_core import shared\n")
        (core / "shared.py").write_text(shared)
        (core / "other.py").write_text(other)
        return _code.code_digest.__wrapped__("gadmore_core.method")

    assert digest("x = 1", "y = 1") == digest("x = 1  # why", "y = 2") != digest("x = 2", "y = 1")


def redone(path):
    """Which entries a small benchmark of two baselines has to build."""
    graph, entries = cache.pin(GraphFiles("graph", path)), {}
    entries["labels"] = cache.cached_labels(graph)
    for name in ("gcn", "gat"):
        method = create_method(name, {"epochs": 1})
        prepared = cache.cached_preparation(graph, method)
        sources = [cache.SourceEntries(prepared, entries["labels"])]
        model = cache.cached_model(method, 0, sources, lambda epoch: None)
        entries.setdefault("prepared", prepared)
        entries[f"{name} model"] = model
        entries[f"{name} scores"] = cache.cached_scores(
            method, model, graph, prepared, np.arange(0)
        )
    return {name for name, entry in entries.items() if not entry.reused}


TRIALS = {"gcn model", "gcn scores", "gat model", "gat scores"}


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("gadmore_core.baselines.gat", {"gat model", "gat scores"}),
        ("gadmore_core.baselines.blocks._inputs", {"prepared", *TRIALS}),
        ("gadmore_core.reading.cells._dates", {"labels", "prepared", *TRIALS}),
        ("data_contracts.records", {"labels", "prepared", *TRIALS}),
        ("gadmore_core.methods.registry", set()),
    ],
)
def test_an_edit_redoes_the_work_that_depends_on_it(
    edited, expected, tmp_path, write, monkeypatch, request
):
    path = save_graph(tmp_path / "graph.npz", planted_graph(num_nodes=60))
    redone(path)
    file_of = _code._file_of
    copy = write("edited.py", file_of(edited).read_bytes() + b"EDITED = True\n")
    monkeypatch.setattr(_code, "_file_of", lambda name: copy if name == edited else file_of(name))
    request.addfinalizer(_code.code_digest.cache_clear)
    _code.code_digest.cache_clear()
    assert redone(path) == expected
