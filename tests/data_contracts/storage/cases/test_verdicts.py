import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError, NewerFormatError
from data_contracts.storage.cases import CaseStore, Verdicts

MARCH, APRIL = datetime(2025, 3, 31, 12), datetime(2025, 4, 30, 12)


@pytest.fixture
def verdicts(tmp_path):
    return Verdicts(CaseStore(tmp_path / "bank"))


def standing(verdicts):
    return dict(verdicts.standing()[["node_id", "label"]].to_numpy())


def test_the_latest_decision_stands_and_undo_brings_back_the_one_before(verdicts):
    verdicts.record(["007", "b"], "normal")
    ring = verdicts.record(["007", "c"], "anomalous")
    verdicts.record(["b"], None, note="only a note")
    assert standing(verdicts) == {"b": 0, "007": 1, "c": 1}
    verdicts.undo(ring)
    assert standing(verdicts) == {"007": 0, "b": 0}
    verdicts.record(["b"], "open")
    assert standing(verdicts) == {"007": 0}
    assert verdicts.history("007")["undone_at"].notna().tolist() == [False, True]


def test_a_date_is_kept_in_utc(verdicts):
    verdicts.record([1], "normal", date=MARCH.replace(tzinfo=timezone(timedelta(hours=2))))
    assert verdicts.standing()["date"].tolist() == ["2025-03-31 10:00:00"]


def test_an_old_file_neither_renews_a_clearance_nor_overturns_a_later_decision(verdicts):
    labels = pd.DataFrame({"node_id": ["a", "b"], "label": [0, 0]})
    assert verdicts.take_in(labels, date=MARCH) == 2
    verdicts.record(["b"], "anomalous")
    assert verdicts.take_in(labels, date=APRIL) == 0
    assert standing(verdicts) == {"a": 0, "b": 1}
    assert verdicts.standing()["date"][0] == "2025-03-31 12:00:00"
    assert verdicts.take_in(labels[:1].assign(date=APRIL)) == 1


def test_writers_at_once_lose_nothing(tmp_path):
    def decide(node):
        Verdicts(CaseStore(tmp_path / "bank")).record([node], "normal")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(decide, range(24)))
    assert len(Verdicts(CaseStore(tmp_path / "bank")).standing()) == 24


def test_only_its_owner_can_read_a_store(tmp_path):
    assert CaseStore(tmp_path / "bank").path.stat().st_mode & 0o077 == 0


def test_a_newer_or_damaged_store_is_refused_and_left_alone(tmp_path):
    path = CaseStore(tmp_path).path
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE format SET value = '2' WHERE name = 'format_version'")
    with pytest.raises(NewerFormatError, match="upgrade gadmore"):
        CaseStore(tmp_path)
    path.write_text("not a database, but long enough to be looked at" * 10)
    with pytest.raises(InvalidDataError, match="cannot be read as a case store"):
        CaseStore(tmp_path)
    assert path.read_text().startswith("not a database")
