from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError, NewerFormatError
from data_contracts.storage.formats import Format
from data_contracts.storage.tables import EDGES, RESULTS

ROWS = {
    "method": ["gadmore", "gadmore"],
    "dataset": ["cora", "cora"],
    "seed": [0, 1],
    "auroc": [0.5, 1.0],
    "auprc": [0.0, 0.25],
}


def test_a_table_opens_unchanged_here_and_in_pandas(tmp_path):
    RESULTS.write(tmp_path / "t.parquet", pd.DataFrame(ROWS))
    assert RESULTS.read(tmp_path / "t.parquet").to_pydict() == ROWS
    assert pd.read_parquet(tmp_path / "t.parquet").to_dict("list") == ROWS


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"auroc": [0.5, 80.5]}, "auroc holds 80.5 in row 1"),
        ({"auprc": [np.nan, 0.1]}, "auprc holds nan in row 0"),
        ({"dataset": ["cora", None]}, "dataset is empty in row 1"),
        ({"seed": [0, 0]}, "same method, dataset, seed"),
        ({"seed": [0, 0.5]}, "seed must be int64"),
    ],
)
def test_a_table_that_breaks_its_contract_is_not_written(tmp_path, change, message):
    with pytest.raises(InvalidDataError, match=message):
        RESULTS.write(tmp_path / "t.parquet", ROWS | change)
    assert not (tmp_path / "t.parquet").exists()


def test_a_missing_column_is_named(tmp_path):
    with pytest.raises(InvalidDataError, match="needs the column target"):
        EDGES.write(tmp_path / "t.parquet", {"source": [0]})


def test_another_kind_of_table_and_a_newer_format_are_refused(tmp_path):
    replace(RESULTS, format=Format("results", 99)).write(tmp_path / "t.parquet", ROWS)
    with pytest.raises(NewerFormatError, match=r"format 99.*upgrade gadmore"):
        RESULTS.read(tmp_path / "t.parquet")
    with pytest.raises(InvalidDataError, match="not a gadmore edges file"):
        EDGES.read(tmp_path / "t.parquet")
