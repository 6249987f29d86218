import csv

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from data_contracts.errors import InvalidDataError
from data_contracts.spreadsheet_text import escaped, unescaped
from data_contracts.storage.ranking import check_ranking_fits, write_ranking
from gadmore_core.reading import read_labels

IDS = [
    "=1+1",
    "'=1+1",
    "+49",
    "-x",
    "@a",
    "{=1+1}",
    "-5",
    "007",
    "'t Hooft",
    'a,"b"\nc',
    "<script>",
]
SCORES = pd.DataFrame({"node_id": IDS, "score": -1.5, "reason": "=cmd 5, typical 2", "label": 1})


def test_a_csv_file_holds_no_formula_and_gives_back_the_exact_ids(tmp_path):
    write_ranking(tmp_path / "s.csv", SCORES)
    with (tmp_path / "s.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["node_id"] for row in rows] == [f"'{text}" for text in IDS[:5]] + IDS[5:]
    assert (rows[0]["score"], rows[0]["reason"]) == ("-1.5", "'=cmd 5, typical 2")
    assert read_labels(tmp_path / "s.csv")["node_id"].tolist() == IDS


def test_a_workbook_and_parquet_hold_the_ids_as_plain_text(tmp_path):
    write_ranking(tmp_path / "s.xlsx", SCORES)
    cells = openpyxl.load_workbook(tmp_path / "s.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in IDS]
    write_ranking(tmp_path / "s.parquet", SCORES)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "s.parquet"), SCORES)


def test_escaping_can_always_be_undone():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("'=+-@ \t1a"), rng.integers(5))) for _ in range(3000)]
    assert unescaped(escaped(pa.chunked_array([texts]))).to_pylist() == texts


def test_a_workbook_is_never_cut_short(tmp_path):
    with pytest.raises(InvalidDataError, match="a workbook holds 1,048,575 rows"):
        check_ranking_fits(tmp_path / "s.xlsx", 2**20)
