"""However the rows arrive, the window is the graph that one clean file of them would give."""

import os

import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core import read_graph
from gadmore_core.monitoring._run import _Run
from tests.arrivals import ORDINARY, START, days, table

WITH_IDS = ORDINARY.assign(txn_id=[f"T{n}" for n in range(len(ORDINARY))])


@pytest.fixture(autouse=True)
def no_scoring(monkeypatch):
    monkeypatch.setattr(_Run, "_news", lambda *_: ([], []))


def assert_holds(watch, rows, **options):
    rows.to_csv(whole := watch.folder.parent / "whole.csv", index=False)
    found, expected = (
        graph.events().drop(columns=["event_id", "file", "row"])
        for graph in (watch.monitor.graph(), read_graph(whole, **options))
    )
    pd.testing.assert_frame_equal(
        *(one.sort_values(list(one), ignore_index=True) for one in (found, expected))
    )


def test_daily_files_are_read_as_one_table_whatever_one_day_suggests(watch):
    rows = days(ORDINARY, 0, 3).copy()
    for end in ("sender", "receiver"):  # Only the last day shows that the ids are text.
        rows[end] = rows[end].str[1:]
    rows.iloc[-1, 0] = "0999"
    reversal = days(rows, 0)[:1].assign(time=START + pd.Timedelta(days=2, hours=23))
    rows = pd.concat([rows, reversal.assign(amount=-reversal["amount"])]).sort_values("time")
    for day in range(4):
        own = days(rows, day)
        watch.put(f"{day}.csv", own.iloc[:, ::-1].rename(columns=str.upper) if day == 1 else own)
        assert watch.run().problems() == []
    rows.to_csv(whole := watch.folder.parent / "whole.csv", index=False)
    assert watch.monitor.graph().same_as(read_graph(whole))
    assert watch.events().iloc[-1][["file", "row"]].tolist() == ["3.csv", len(own) + 1]


def test_ambiguous_dates_wait_for_the_file_that_settles_them(watch):
    def put(day):
        own = days(ORDINARY, day)
        watch.put(f"{day}.csv", own.assign(time=own["time"].dt.strftime("%d/%m/%Y %H:%M:%S")))

    put(10)
    with pytest.raises(InvalidDataError, match="--date-order"):
        watch.run()
    for day in (12, 1):
        put(day)
        watch.run()
    assert_holds(watch, pd.concat([days(ORDINARY, day) for day in (1, 10, 12)]))


@pytest.mark.parametrize("rows", [ORDINARY, WITH_IDS])
@pytest.mark.parametrize("at_once", [False, True])
def test_resent_overlapping_and_late_files_count_each_row_once(watch, rows, at_once):
    files = {
        "a.csv": days(rows, 0, 2),
        "b copy.csv": days(rows, 0, 2),
        "c shuffled.csv": days(rows, 1).sample(frac=1, random_state=0).iloc[:, ::-1],
        "d.csv": days(rows, 4, 5),
        "e overlap.csv": pd.concat([days(rows, 5)[-3:], days(rows, 6)]),
        "f late.csv": days(rows, 2, 4),
    }
    new = 0
    for name, own in files.items():
        watch.put(name, own)
        new += 0 if at_once else watch.run().rows.new
    assert new + watch.run().rows.new == len(days(rows, 0, 6))
    assert_holds(watch, days(rows, 0, 6))


def test_equal_rows_within_a_file_are_real_and_stay_so_when_it_is_resent(watch):
    fares = [("n1", "bus", 2.5, 0.5)]
    for name, count in (("a.csv", 2), ("b.csv", 3)):
        watch.put(name, days(ORDINARY, 0), table(*fares * count))
        watch.run()
        assert (watch.events()["target"] == "bus").sum() == count


def test_without_times_or_ids_a_row_may_happen_again_and_a_stretch_is_an_overlap(watch):
    rows = ORDINARY.drop(columns="time")
    watch.put("a.csv", rows[:100])
    watch.run()
    watch.put("b.csv", pd.concat([rows[70:200], rows[5:7]]))
    assert watch.run().rows[:2] == (102, 30)


@pytest.mark.parametrize("name", ["1.csv", "1 corrected.csv"])
def test_a_corrected_resend_replaces_what_it_corrects(watch, name):
    for day in range(3):
        watch.put(f"{day}.csv", days(ORDINARY, day))
    watch.run()
    fixed = days(ORDINARY, 0, 2).drop(index=days(ORDINARY, 1).index[30])
    fixed.loc[days(fixed, 1).index[20], "amount"] = 77.77
    watch.put(name, days(fixed, 1))
    assert watch.run().rows._asdict() == {
        "new": 1,
        "repeated": len(days(fixed, 1)) - 1,
        "too_old": 0,
        "corrected": 2,
    }
    assert_holds(watch, fixed)


def test_an_id_finds_the_row_that_a_correction_replaces_unless_ids_restart(watch):
    rows = pd.concat([days(ORDINARY, day).reset_index(drop=True) for day in (0, 1)])
    rows = rows.reset_index(names="txn_id")
    for day in (0, 1):
        watch.put(f"{day}.csv", days(rows, day))
        watch.run()
    rows.loc[7, "amount"] = 77.77
    watch.put("fix.csv", rows[7:8])
    assert watch.run().rows.corrected == 1
    assert_holds(watch, rows)


@pytest.mark.parametrize("length", [1, 4])
def test_a_file_that_is_overwritten_every_day_loses_no_earlier_day(watch, length):
    for day in range(length - 1, length + 2):
        watch.put("export.csv", days(ORDINARY, day + 1 - length, day).sort_values("sender"))
        watch.run()
    assert_holds(watch, days(ORDINARY, 0, day))


def test_the_window_rolls_and_old_rows_never_come_back(watch):
    undone = ORDINARY[::20]
    undone = undone.assign(amount=-undone["amount"], time=undone["time"] + pd.Timedelta(seconds=1))
    rows = pd.concat([ORDINARY, undone]).sample(frac=1, random_state=0)
    for day in (9, 10, 11):  # Each export has everything so far, in no order.
        watch.put(f"{day}.csv", days(rows, 0, day))
        outcome = watch.run(window=5)
    assert outcome.rows.new == len(days(rows, 11)) and outcome.problems() == []
    assert_holds(watch, days(rows, 6, 11))
    [kept] = watch.monitor.folder.glob("history/*/*")
    assert len(pd.read_parquet(kept)) == len(days(rows, 6, 11))
    watch.put("old.csv", days(rows, 2))
    assert watch.run().problems() == ["the rows of old.csv are older than the window"]


@pytest.mark.parametrize("ahead", [5, 20, 2000])
def test_a_stray_date_neither_flushes_the_window_nor_stays_for_ever(watch, ahead):
    watch.put("0.csv", days(ORDINARY, 0, 4), table(("n1", "stray", 5, 4 + ahead)))
    watch.run(window=5)
    assert watch.monitor.as_of() == days(ORDINARY, 4)["time"].max()
    watch.until(5, 9)
    assert len(watch.events()) == len(days(ORDINARY, 0, 9)) + 1
    watch.until(10, 10)
    assert_holds(watch, days(ORDINARY, 5, 10))


def test_one_file_of_the_wrong_year_does_not_flush_it_but_data_that_resumes_does(watch):
    watch.until(0, 9, window=10)
    watch.put(
        "typo.csv", days(ORDINARY, 10).assign(time=lambda own: own["time"] + pd.Timedelta(days=365))
    )
    watch.run()
    watch.until(11, 11)
    assert watch.events()["time"].min() == ORDINARY["time"].min()
    watch.until(40, 42)
    watch.until(43, 43)
    assert watch.events()["time"].min() == days(ORDINARY, 40)["time"].min()


def test_files_that_cannot_be_read_are_reported_and_retried_and_the_rest_go_on(watch):
    spoiled = days(ORDINARY, 1).astype({"amount": str})
    spoiled.iloc[5, 2] = "lots"
    for day in (0, 2, 4):
        watch.put(f"{day}.csv", days(ORDINARY, day))
    watch.put("1.csv", spoiled)
    watch.put("3.csv", days(ORDINARY, 3).drop(columns="amount"))
    watch.put("0 accounts.csv", pd.DataFrame({"account": ["n1", "n2"], "owner": ["n3", "n4"]}))
    (watch.folder / "5.parquet").write_bytes(b"PAR1 and no more")
    for name in ("_SUCCESS", "6.csv.tmp", ".6.csv"):
        (watch.folder / name).write_text("sender,rec")

    outcome = watch.run()
    assert outcome.files == ["0.csv", "2.csv", "4.csv"]
    causes = ["0 accounts.csv", "row 7 of 1.csv: 'lots'", "amount: it is missing from 3.csv"]
    assert all(cause in "".join(outcome.waiting) for cause in [*causes, "5.parquet"])
    assert len(outcome.waiting) == len(watch.run().waiting) == 4
    for day in (1, 3):
        watch.put(f"{day}.csv", days(ORDINARY, day))
    days(ORDINARY, 5).to_parquet(watch.folder / "5.parquet")
    assert watch.run().files == ["1.csv", "3.csv", "5.parquet"]
    assert_holds(watch, days(ORDINARY, 0, 5))


@pytest.mark.parametrize("stalled", [False, True])
def test_a_file_that_is_cut_short_anywhere_ends_up_as_if_it_had_been_whole(watch, stalled):
    rows = ORDINARY[["time", "sender", "receiver", "amount"]]
    watch.put("0.csv", days(rows, 0))
    text, path = days(rows, 1).to_csv(index=False), watch.folder / "1.csv"
    line = text.index("\n", 2000)
    for size, is_taken in ((0, False), (line - 12, False), (line - 4, stalled), (line + 1, True)):
        path.write_text(text[:size])
        if stalled:
            os.utime(path, (0, 0))
        outcome = watch.run()
        assert ("1.csv" in outcome.files) == is_taken != bool(outcome.waiting)
    path.write_text(text)
    watch.run()
    assert_holds(watch, days(rows, 0, 1))


def test_a_whole_file_needs_no_line_break_at_its_end(watch):
    watch.until(0, 0)
    (watch.folder / "1.csv").write_text(days(ORDINARY, 1).to_csv(index=False).strip())
    assert watch.run().files == ["1.csv"]


def test_flags_are_remembered_unless_they_were_wrong(watch):
    rows = ORDINARY.rename(columns={"sender": "b", "receiver": "a"})
    watch.put("0.csv", days(rows, 0))
    watch.run(options={"source": "a", "target": "b"}, window=7)
    watch.put("1.csv", days(rows, 1))
    with pytest.raises(InvalidDataError, match="there is no column 'typo'"):
        watch.run(options={"time": "typo"})
    watch.run(options={"amount_kind": "quantity"})
    assert_holds(watch, days(rows, 0, 1), source="a", target="b")
    assert watch.monitor.state().settings.window == 7
    assert not watch.monitor.graph().records.amount_flows


def test_the_node_table_is_read_afresh_and_its_last_copy_stands_in(watch):
    nodes = watch.folder / "accounts.csv"
    for day, count in enumerate((400, 410)):
        ids = [f"n{n}" for n in range(count)]
        pd.DataFrame({"account": ids, "age": np.arange(count) % 70}).to_csv(nodes, index=False)
        watch.until(day, day, **({} if day else {"nodes": str(nodes)}))
        assert watch.monitor.graph().num_nodes == count
    nodes.unlink()
    watch.put("2.csv", days(ORDINARY, 2))
    assert "last copy of the node table" in watch.run().warnings[0]
    assert watch.monitor.graph().num_nodes == 410


def test_partitions_and_tables_of_entities_are_watched_too(watch):
    rows = ORDINARY.rename(columns={"sender": "user", "receiver": "device"})
    for day in range(2):
        watch.put(f"site={day}a/part-0.csv", days(rows, day))
        watch.run(options={"entity": "user", "link": ["device"]})
    assert watch.monitor.graph().same_as(read_graph(watch.folder, entity="user", link=["device"]))
