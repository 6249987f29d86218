"""The review app's guards, its verdicts and what it hands over, without a browser."""

import re

import pandas as pd
import pytest

from data_contracts.read_options import ReadOptions
from data_contracts.storage.cases import Verdicts
from flows.home import cases_folder
from gadmore_app.review import sources
from gadmore_app.review._state import Progress
from gadmore_core import Detector
from gadmore_core.monitoring import Monitor
from gadmore_core.reading import read_labels
from tests.arrivals import ORDINARY, Watch, cycle, days, mule, table
from tests.pages import MARKUP, MULE


def listed(app, query=""):
    return re.findall(r'class="open" href="[^"]*=([^"]*)"', app.client.get(query).text)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Host": "example.org"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_another_sites_page_can_neither_read_nor_write(app, headers):
    body = {"subject": f"id={MULE}", "decision": "normal"}
    assert app.client.get("", headers=headers).status_code == 403
    assert app.client.post("decide", json=body, headers=headers).status_code == 403
    assert app.verdicts() == {}


def test_nothing_is_shown_without_the_token_and_a_ticket_works_once(app):
    for path in ("/", f"/node?id={MULE}", "/wrong/verdicts.csv", "/?token=é", "/assets/../node"):
        response = app.client.get(app.origin + path)
        assert response.status_code == 403
        assert not re.search(f"{MULE}|payments|{app.gate.token}", response.text)
    entrance = f"{app.origin}/?token={app.gate.ticket()}"
    assert [app.client.get(entrance).status_code for _ in range(2)] == [303, 403]
    headers = app.client.get("").headers
    assert "unsafe" not in headers["content-security-policy"] and "set-cookie" not in headers
    assert headers["cache-control"] == "no-store"


def test_a_bad_request_gets_a_message_and_records_nothing(app):
    for body, status in (
        ({"subject": f"id={MULE}", "decision": "maybe"}, 400),
        ({"subject": f"id={MULE}", "note": " "}, 400),
        ({"subject": "id=nobody", "decision": "normal"}, 404),
        ({"subject": f"of={MULE}", "decision": "normal"}, 404),
        ({"subject": "number=1", "decision": "normal"}, 404),
    ):
        response = app.client.post("decide", json=body)
        assert response.status_code == status and response.json()["problem"]
    assert app.desk.state().ledger.history.empty
    odd = "start=9e9&rows=pair-1-999999&sort=x&open=-1-99999999&show=0&ring=²&evidence=x&q=%00("
    assert [app.client.get(f"{page}&{odd}").status_code for page in ("?", f"node?id={MULE}")] == [
        200
    ] * 2


def test_the_labels_and_the_model_that_it_hands_over_work_elsewhere(app, tmp_path):
    assert app.client.get("model.safetensors").status_code == 409
    app.decide("of=%3D1%2B1", "anomalous", '=HYPERLINK("x"), "quoted"')
    app.decide("id=013395", "normal")
    app.client.post("undo", json={"action": app.decide(f"id={MULE}", "normal")})
    for name in ("verdicts.csv", "model.safetensors"):
        (tmp_path / name).write_bytes(app.client.get(name).content)

    labels, graph = read_labels(tmp_path / "verdicts.csv"), app.desk.book.graph
    assert dict(labels[["node_id", "label"]].to_numpy()) == dict.fromkeys(MARKUP, 1) | {"013395": 0}
    assert set(labels["date"]) == {graph.events()["time"].max()}
    assert "'=HYPERLINK" in (tmp_path / "verdicts.csv").read_text()
    Detector.pretrained().adapt(graph, labels).save(tmp_path / "expected")
    ours, expected = (
        Detector.load(tmp_path / name).score(graph) for name in ("model.safetensors", "expected")
    )
    pd.testing.assert_frame_equal(ours, expected)


def test_verdicts_from_another_process_show_and_those_on_absent_ids_do_no_harm(app):
    Verdicts(app.desk.store).record(
        [MULE, *(f"gone{n}" for n in range(30))], "anomalous", note="tip-off"
    )
    assert listed(app, "?status=anomalous") == listed(app, "?q=TIP-OFF") == [MULE]
    assert app.desk.learned_state().round.problem == "" and MULE not in listed(app)
    assert "30 verdicts there are on ids" in app.client.get("verdicts").text


def test_a_ring_counts_as_one_review_and_keeps_its_page_once_cleared(app):
    app.decide("of=%3D1%2B1", "normal")
    app.decide(f"id={MULE}", "anomalous")
    progress = app.desk.learned_state().progress
    assert (progress.reviewed, progress.found, progress.recent) == (5, 1, [False, True])
    page = app.client.get("ring?of=%3D1%2B1").text
    assert "Ring 1: 4 accounts" in page and "cycle of 4" in page


@pytest.mark.parametrize(
    ("finds", "words"), [(3, "still pay."), (1, "finds are rare now."), (0, "no longer pay.")]
)
def test_progress_says_whether_reviews_pay(finds, words):
    assert Progress(20, finds, 0, [True] * finds + [False] * (20 - finds)).advice.endswith(words)


def test_a_failure_to_learn_is_shown_and_the_review_goes_on(app, monkeypatch):
    def adapt(*_):
        raise MemoryError

    app.decide(f"id={MULE}", "anomalous")
    app.desk.learned_state()
    monkeypatch.setattr(Detector, "adapt", adapt)
    app.decide("id=013395", "normal")
    app.desk.learned_state()
    assert "nothing can be learned from them: MemoryError" in app.client.get("learned").text
    assert not {MULE, "013395"} & set(listed(app)) and len(app.verdicts()) == 2


def test_a_cleared_node_returns_when_a_later_export_has_new_evidence(serve, tmp_path):
    def opened(name, rows):
        rows.to_csv(tmp_path / name, index=False)
        return serve(sources.of_export(tmp_path / name, None, ReadOptions(), None, None))

    march = opened("march.csv", days(ORDINARY, 0, 29))
    for node in ("n7", "n8"):
        march.decide(f"id={node}", "normal")
    april = opened("april.csv", pd.concat([ORDINARY, table(*mule("n7", 45, senders=15))]))
    assert listed(april, "?status=normal") == ["n8"] and "n7" in listed(april, "?status=flagged")
    assert "new evidence since it was cleared" in april.client.get("node?id=n7").text
    april.decide("id=n7", "normal")
    assert set(listed(april, "?status=normal")) == {"n7", "n8"}


def test_a_monitors_cases_are_reviewed_by_number(serve, tmp_path):
    watch = Watch(tmp_path)
    watch.monitor = Monitor(cases_folder("bank"))
    alerts = watch.until(0, 29, *mule("mule", 20), *cycle(["c1", "c2", "c3"], 22))
    app, number = serve(sources.of_monitor("bank", None)), alerts["case_id"]["c1"]
    assert set(listed(app)) == set(alerts.index)
    assert set(listed(app, "cases")) == set(map(str, alerts["case_id"]))
    assert f"Case {number}: 3 accounts" in app.client.get(f"case?number={number}").text
    assert "Alerts" in app.client.get("node?id=mule").text

    app.decide(f"number={number}", "anomalous")
    assert watch.monitor.cases.summary().set_index("case_id")["status"][number] == "confirmed"
    assert "c1" not in listed(app) and "newer data" not in app.client.get("").text
    late = watch.until(30, 30, *mule("late", 30))["case_id"]["late"]
    assert "newer data" in app.client.get("cases").text
    app.decide(f"number={late}", "normal")  # Its node is not in the window that the app has.
    assert app.verdicts()["late"] == 0
