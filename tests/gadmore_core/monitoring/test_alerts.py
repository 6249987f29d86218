"""What counts as news, how it is grouped, and what verdicts do to it."""

import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core import Detector
from gadmore_core.monitoring._clock import days_added
from tests.arrivals import ORDINARY, cycle, days, mule, table


def statuses(alerts):
    return alerts["status"].to_dict()


def test_the_first_run_alerts_what_scoring_flags_and_later_runs_only_news(watch):
    first = watch.until(0, 29, *mule("n200", 20))
    scores = Detector.pretrained().score(watch.monitor.graph()).set_index("node_id")
    assert "n200" in first.index
    assert first["reason"].to_dict() == scores["reason"][scores["flagged"]].to_dict()

    store = watch.monitor.store.path.read_bytes()
    assert watch.run().alerts.empty and watch.monitor.store.path.read_bytes() == store
    assert watch.until(30, 30, ("n200", "n7", 45, 30.5)).empty
    later = watch.until(31, 31, *mule("n201", 31))
    assert statuses(later) == {"n201": "new"}
    assert later["case_id"]["n201"] not in first["case_id"].tolist()


def test_a_node_is_alerted_again_when_it_worsens_or_acts_anew_but_not_as_it_goes_on(watch):
    case = watch.until(0, 19, *mule("n200", 18, 400, 5))["case_id"]["n200"]
    assert "n200" not in watch.until(20, 20, ("n9", "n200", 420, 20.5)).index
    worse = watch.until(21, 21, *mule("n200", 21, 9000, 25))
    assert worse.loc["n200", ["status", "case_id"]].tolist() == ["worsened", case]
    assert "n200" not in watch.until(22, 44, window=20).index
    assert watch.until(45, 45, *mule("n200", 45))["status"]["n200"] == "worsened"


def test_a_late_file_raises_its_fraud(watch):
    watch.until(0, 29)
    watch.put("late.csv", table(*mule("n200", 12)))
    assert statuses(watch.run().alerts) == {"n200": "new"}


def test_a_cycle_is_one_case_once_it_closes_though_most_of_it_came_earlier(watch):
    names = ["n201", "n202", "n203", "n204"]
    *steps, (payer, payee, amount, _) = cycle(names, 29.8)
    watch.until(0, 29, *steps)
    watch.until(30, 30, (payer, payee, amount, 30.01))
    cases = watch.monitor.cases.members().set_index("node_id")["case_id"]
    assert cases[names].nunique() == 1


def test_a_case_keeps_its_id_as_its_ring_grows(watch):
    names = ["n201", "n202", "n203", "n204"]
    [case] = watch.until(0, 29, *cycle(names, 25))["case_id"][names].unique()
    grown = watch.until(30, 30, *cycle([*names[:2], "n205", "n206", *names[2:]], 30, 14_000))
    assert (
        grown.loc[["n205", "n206"], ["case_id", "status"]].values.tolist() == [[case, "joined"]] * 2
    )


def test_a_cleared_node_returns_only_on_new_evidence(watch):
    case = watch.until(0, 29, *mule("n200", 20))["case_id"]["n200"]
    watch.monitor.verdicts.record(["n200"], "normal", date=watch.monitor.as_of())
    assert "n200" not in watch.until(30, 33, ("n200", "n7", 45, 30.5)).index
    assert watch.monitor.cases.summary().set_index("case_id")["status"][case] == "cleared"
    back = watch.until(34, 34, *mule("n200", 34, 5000))
    assert back.loc["n200", ["status", "case_id"]].tolist() == ["reopened", case]
    assert "5,0" in back["reason"]["n200"]
    assert watch.monitor.cases.summary().set_index("case_id")["status"][case] == "open"
    assert "n200" not in watch.until(35, 35, ("n9", "n200", 5000, 35.5)).index


def test_imported_verdicts_teach_the_next_run_and_cover_only_what_came_before(watch, write):
    mules = {f"n20{n}": 10 + 3 * n for n in range(4)}
    watch.until(0, 29, *(row for name, day in mules.items() for row in mule(name, day)))
    seen = watch.monitor.as_of()
    labels = write("verdicts.csv", "node_id,label\n" + "".join(f"{name},0\n" for name in mules))
    assert "n209" not in watch.until(30, 30, *mule("n209", 30), labels=labels).index
    assert Detector.pretrained().score(watch.monitor.graph())[:5]["node_id"].isin(["n209"]).any()
    assert set(watch.monitor.verdicts.standing()["date"]) == {str(seen)}
    assert watch.run(labels).new_verdicts == 0
    with pytest.raises(InvalidDataError, match=r"other\.csv: it names no node"):
        watch.run(write("other.csv", "node_id,label\nx1,1\n"))


def test_flagged_nodes_beyond_the_budget_wait_for_the_next_run(watch, monkeypatch):
    monkeypatch.setattr("gadmore_core.monitoring._alerts._BEYOND_DOUBT", 99)
    watch.until(0, 29)
    names = [f"n{200 + n}" for n in range(7)]
    rows = [row for n, name in enumerate(names) for row in mule(name, 30, 900 * 1.7**n)]
    first = watch.until(30, 30, *rows).index
    scores = Detector.pretrained().score(watch.monitor.graph())
    flagged = set(scores["node_id"][scores["flagged"]])
    assert len(first) == 8 < len(flagged) and set(watch.monitor.state().held) == flagged - set(
        first
    )
    assert {*first, *watch.until(31, 31).index} == flagged


def test_spare_budget_goes_to_nodes_below_the_line_once_a_day(watch):
    watch.until(0, 29, budget=0.75)  # Of three alerts a day, these may have two.
    rows = [(f"n{n}", f"n{n + 200}", 1500 + 400 * n, 30.1) for n in range(12)]
    rows += [(f"n{n + 200}", f"n{n + 50}", 1450 + 400 * n, 30.2) for n in range(12)]
    counts = []
    for part, own in enumerate((rows[0::2], rows[1::2])):
        watch.put(f"30-{part}.csv", days(ORDINARY, 30)[part::2], table(*own))
        counts.append(int((~watch.run().alerts["flagged"]).sum()))
    assert 0 < counts[0] <= 2 and sum(counts) <= 2


@pytest.mark.parametrize(
    ("new", "expected"), [([10.5, 11.4], 1), ([10.1, 11.5, 12.9], 3), ([2, 5, 10.5], 1), ([3], 1)]
)
def test_the_budget_grows_with_the_days_that_a_run_adds(new, expected):
    times = 86400 * np.array([*range(11), *new])
    assert days_added(times, np.arange(len(times)) > 10) == expected


def test_rows_without_dates_are_new_when_they_arrive(watch):
    watch.put("a.csv", ORDINARY[["sender", "receiver", "amount"]])
    watch.run()
    for name, rows in (("b.csv", mule("n200", 0, senders=40)), ("c.csv", [("n1", "n2", 50, 0)])):
        watch.put(name, table(*rows).drop(columns="time"))
        assert ("n200" in watch.run().alerts.index) == (name == "b.csv")


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (lambda rows: rows, None),
        (lambda rows: rows[:9], "2025-03-11 has 9 rows, where"),
        (
            lambda rows: pd.concat([rows.assign(amount=rows["amount"] + n) for n in range(5)]),
            "rows,",
        ),
        (lambda rows: rows.assign(amount=100 * rows["amount"]), "amount differs sharply"),
        (lambda rows: rows.assign(fee=1), "10.csv adds the column fee"),
        (lambda rows: rows.drop(columns="channel"), "10.csv lacks the column channel"),
    ],
)
def test_a_day_that_is_unlike_the_past_gets_a_warning(watch, change, warning):
    rows = pd.concat([ORDINARY.assign(channel=one) for one in ("card", "cash")]).sort_values("time")
    watch.put("0.csv", days(rows, 0, 9))
    watch.run()
    watch.put("10.csv", change(days(rows, 10)))
    outcome = watch.run()
    assert warning in outcome.warnings[0] if warning else outcome.warnings == []
    if warning != "2025-03-11 has 9 rows, where":
        assert (outcome.drift["amount"] > 0.8) == (warning == "amount differs sharply")
