import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from data_contracts import memory
from data_contracts.errors import InvalidDataError
from gadmore_core import Detector, Graph
from gadmore_core.reading import read_graph
from gadmore_core.reading.sheets import _streams

GIB = 2**30


@pytest.fixture
def machine(monkeypatch):
    def with_room(size):
        monkeypatch.setattr(memory, "available_bytes", lambda: size)
        monkeypatch.setattr(memory, "_NEGLIGIBLE", 0)

    return with_room


def headers_only(path, **shapes):
    with zipfile.ZipFile(path, "w") as archive:
        for name, shape in shapes.items():
            header = io.BytesIO()
            fields = {"descr": "<i4", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(header, fields)
            archive.writestr(f"{name}.npy", header.getvalue())
    return path


def test_an_archive_is_refused_by_its_headers(machine, tmp_path):
    machine(16 * GIB)
    path = headers_only(tmp_path / "g.npz", x=(20_000_000, 64), edge_index=(2, 200_000_000))
    with pytest.raises(
        InvalidDataError, match=r"needs about \d\d\.\d GiB .* 16.0 GiB is available"
    ):
        read_graph(path)
    path = headers_only(tmp_path / "g.npz", X=(60_000_000, 1), edges=(5, 2))
    with pytest.raises(InvalidDataError, match=r"limit is 50,000,000; it would need about \d\d"):
        read_graph(path)


def test_tables_are_refused_by_their_joint_size(machine, tmp_path):
    edges, nodes = tmp_path / "edges.csv", tmp_path / "nodes.csv"
    edges.write_text("source,target\n" + "a,b\n" * 250)
    nodes.write_text("id,note\na,x\nb," + "y" * 1000)
    machine(1500)
    assert read_graph(edges).num_edges == 250
    with pytest.raises(InvalidDataError, match=r"scoring edges\.csv and nodes\.csv needs about"):
        read_graph(edges, nodes)


def test_packed_tables_are_refused_though_their_files_are_small(machine, monkeypatch, tmp_path):
    table = pd.DataFrame({"source": [1] * 100_000, "target": 2})
    table.to_parquet(tmp_path / "e.parquet")
    (tmp_path / "e.csv.gz").write_bytes(gzip.compress(table.to_csv(index=False).encode()))
    monkeypatch.setattr(_streams, "_ROOM_TO_GO_ON", 200_000)
    machine(100_000)
    for name in ("e.parquet", "e.csv.gz"):
        with pytest.raises(InvalidDataError, match="needs about"):
            read_graph(tmp_path / name)


def test_repeated_edges_need_less_room_than_distinct_ones(machine):
    edges, x = np.random.default_rng(0).integers(1000, size=(2, 40_000)), np.empty((1000, 0))
    detector = Detector.pretrained()
    machine(1_150_000)
    assert len(detector.score(Graph(x=x, edge_index=edges % 10))) == 1000
    with pytest.raises(InvalidDataError, match=r"1,000 nodes, 38,\d+ links"):
        detector.score(Graph(x=x, edge_index=edges))


def test_a_containers_limit_counts_unless_it_has_none(monkeypatch, tmp_path):
    limit = tmp_path / "memory.max"
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", (limit, tmp_path / "absent"))
    limit.write_text("max\n")
    assert memory.available_bytes() > 0
    limit.write_text("4096\n")
    assert memory.available_bytes() == 0
