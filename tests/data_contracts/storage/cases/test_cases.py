"""How the store groups alerts into cases, and when they count as delivered."""

import time

import pytest

from data_contracts.storage.cases import Alert, Cases, CaseStore, Progress, Verdicts


@pytest.fixture
def store(tmp_path):
    return CaseStore(tmp_path)


def raise_on(store, *nodes, ring=()):
    alerts = [Alert(node, "new", 5.0, True, "why", 1.2, ring) for node in nodes]
    Progress(store).commit({"as_of": None}, [], alerts)


def test_the_oldest_case_keeps_its_id_and_the_others_lead_to_it(store):
    cases = Cases(store)
    raise_on(store, "a", "b", "c", "alone")
    raise_on(store, "d", ring=["b", "c", "d"])
    raise_on(store, "e", "f", ring=["a", "d", "e", "f", "never alerted"])
    assert cases.alerts()[["case_id", "status", "merged_cases"]][4:].values.tolist() == [
        [2, "joined", "3"],
        [1, "joined", "2"],
        [1, "joined", "2"],
    ]
    assert [cases.current_id(case) for case in (1, 2, 3, 4)] == [1, 1, 1, 4]
    assert cases.alerts(3)["node_id"].tolist() == list("abcdef")
    assert cases.summary()[["case_id", "members"]].values.tolist() == [[1, 6], [4, 1]]


def test_a_case_is_open_until_each_member_has_a_verdict(store):
    cases, verdicts = Cases(store), Verdicts(store)
    raise_on(store, "a", "b", ring=["a", "b"])
    seen = []
    for node, decision in (("a", "normal"), ("x", "normal"), ("b", "normal"), ("b", "anomalous")):
        verdicts.record([node], decision)
        seen += cases.summary()["status"].tolist()
    assert seen == ["open", "open", "cleared", "confirmed"] and cases.precision() == (1, 2)


def test_alerts_are_due_until_a_delivery_succeeds(store):
    def delivered(destination, asked_at):
        with Cases(store).delivery(destination, asked_at) as alerts:
            return alerts["node_id"].tolist()

    raise_on(store, "a")
    with pytest.raises(OSError), Cases(store).delivery("out.csv", time.time()):
        raise OSError
    raise_on(store, "b")
    start = time.time()
    assert delivered("out.csv", start) == ["a", "b"]
    assert delivered("other.csv", start) == []
    assert delivered("out.csv", start) == ["a", "b"]  # A run that overlapped must not empty it.
    assert delivered("out.csv", time.time()) == []
