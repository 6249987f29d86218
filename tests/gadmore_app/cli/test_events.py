import pandas as pd
import pyarrow.parquet as pq
import pytest

from gadmore_core import Detector, read_graph
from tests.payments import payments


@pytest.fixture
def export(tmp_path):
    table = payments().replace("MULE", "=MULE()")
    table.assign(txn_id=[f"{row:05}" for row in table.index]).to_csv(
        tmp_path / "p.csv", index=False
    )
    return tmp_path / "p.csv"


def test_every_file_type_holds_what_python_gives(gadmore, export):
    expected = Detector.pretrained().score_events(read_graph(export))
    for name in ("e.parquet", "e.csv", "e.xlsx"):
        status, printed = gadmore("score", export, "--events", name)
        assert status == 0
        assert f"{expected['flagged'].sum()} of 307 events flagged" in printed.out
    pd.testing.assert_frame_equal(pd.read_parquet("e.parquet"), expected)
    assert pq.read_schema("e.parquet").metadata[b"format"] == b"gadmore.events"
    pd.testing.assert_frame_equal(
        pd.read_excel("e.xlsx", dtype={"event_id": str}, engine="openpyxl"), expected
    )
    # In a text file, an id that a spreadsheet would run as a formula gains an apostrophe.
    guarded = expected.replace("=MULE()", "'=MULE()")
    pd.testing.assert_frame_equal(pd.read_csv("e.csv", dtype={"event_id": str}), guarded)


def test_a_table_of_events_with_a_few_labels_added_is_a_file_of_labels(gadmore, export):
    gadmore("score", export, "--events", "e.csv")
    events = pd.read_csv("e.csv", dtype=str)
    first, last = events["event_id"].iloc[[0, -1]]
    events["Label"] = events["event_id"].map({first: "no", last: "Fraud"})
    events.to_csv("labels.csv", sep=";", index=False)
    status, printed = gadmore("score", export, "--events", "e.csv", "--event-labels", "labels.csv")
    assert status == 0
    assert "labels.csv: 1 event labelled as anomalous and 1 as normal" in printed.out
    flagged = pd.read_csv("e.csv", dtype={"event_id": str}).set_index("event_id")["flagged"]
    assert flagged[[first, last]].tolist() == [False, True]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--event-labels", "l.csv"), "give --events FILE too"),
        (("--events", "l.csv", "--event-labels", "l.csv"), "is an input"),
        (("--events", "o.csv", "-o", "o.csv"), "both name"),
        (("--events", "e.csv", "--event-labels", "l.csv"), "l.csv: a label names event 'A001'"),
    ],
)
def test_a_mistake_gets_one_message(gadmore, export, write, flags, message):
    write("l.csv", "event_id,label\nA001,1\n")
    status, printed = gadmore("score", export, *flags)
    assert status == 2
    assert message in printed.err
