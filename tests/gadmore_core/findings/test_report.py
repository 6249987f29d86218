"""The report, in headless Chromium."""

import numpy as np
import pytest

from gadmore_core import Detector, Graph, read_graph
from gadmore_core.findings.report import _render, write_report
from tests.pages import (
    MARKUP,
    MULE,
    accessibility_faults,
    emulating,
    hostile_example,
    overflows,
    printed_pages,
    shown,
    until_shown,
)
from tests.payments import more, payments
from tests.support import planted_graph


def written(path, graph):
    examination = Detector.pretrained().examine(graph)
    scores = examination.scores()
    write_report(path, examination, scores, "<b>payments</b>", "<b>bank</b>.safetensors")
    return scores


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "r.html"
    return path, written(path, read_graph(*hostile_example()))


@pytest.fixture
def scores(browser, example):
    browser.get(example[0].as_uri())
    return example[1]


def search(browser, words):
    field = browser.find_element("id", "search")
    field.clear()
    field.send_keys(words)
    return shown(browser, "#count")[0]


def test_the_page_loads_nothing_and_keeps_markup_as_text(browser, scores):
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.title == "Suspicious accounts in <b>payments</b>"
    assert len(browser.find_elements("css selector", "script, img, i, header b")) == 1
    assert shown(browser, "#nodes td.node") == scores["node_id"][:25].tolist()
    assert set(MARKUP) < set(shown(browser, "#nodes td.node"))
    assert "2,238 rows of 6 columns" in shown(browser, "#audit")[0]
    assert shown(browser, "#distribution rect.flagged")
    (header,) = shown(browser, "header")
    assert "Scored by <b>bank</b>.safetensors" in header and "gadmore review" in header


def test_searching_narrows_the_list_and_the_cases(browser, scores):
    browser.find_element("id", "more").click()
    assert len(shown(browser, "#nodes td.node")) == 100
    search(browser, "CYCLE of 4")
    cycle = scores[scores["reason"].str.contains("cycle of 4")]["node_id"].tolist()
    assert shown(browser, "#nodes td.node") == cycle and len(cycle) == 4
    assert shown(browser, ".case h3") == ["Ring 1: 4 accounts"]


def test_a_search_tells_a_node_that_is_not_listed_from_one_that_was_not_scored(browser, scores):
    node = scores["node_id"][349]
    assert f"{node} was scored, and comes in place 350 of 400 accounts" in search(browser, node)
    assert "nothing with this id was scored" in search(browser, "999999")


def test_a_graph_too_large_to_look_up_claims_nothing_about_an_id(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(_render, "_MAX_FINDABLE", 10)
    written(tmp_path / "r.html", read_graph(payments()))
    browser.get((tmp_path / "r.html").as_uri())
    assert "All 51 accounts were scored" in search(browser, "nobody")


def test_columns_sort(browser, scores):
    score = browser.find_element("xpath", "//th/button[.='Score']")
    score.click()
    assert float(shown(browser, "#nodes td:nth-child(3)")[0]) == round(scores["score"][199], 1)
    score.click()
    assert shown(browser, "#nodes td.node")[0] == scores["node_id"][0]
    browser.find_element("xpath", "//th/button[.='Ring']").click()
    assert shown(browser, "#nodes td.ring")[:12] == ["1"] * 4 + ["2"] * 7 + [""]


def test_a_node_links_to_its_case_and_a_ring_is_drawn_whole(browser, scores):
    browser.find_element("link text", "=1+1").click()
    until_shown(browser, ".case:focus h3", "Ring 1: 4 accounts")
    assert (
        len(shown(browser, ":focus .box.member")) == len(shown(browser, ":focus .line.cited")) == 4
    )
    # The example has four schemes, and each is a case.
    assert len(shown(browser, ".case figure svg")) == len(shown(browser, ".case")) >= 4


def test_a_case_shows_every_row_that_its_reason_cites(browser, scores):
    browser.find_element("link text", MULE).click()
    until_shown(browser, ".case:focus h3", f"Account {MULE}")
    assert "Received 5,892.15 from 16 senders" in shown(browser, ":focus .reason")[0]
    rows = zip(*(shown(browser, f":focus .rows td:nth-child({at})") for at in (2, 3)), strict=True)
    received = [float(amount.replace(",", "")) for receiver, amount in rows if receiver == MULE]
    assert len(received) == 17 and sum(received) == pytest.approx(5892.15)


def test_one_case_prints_alone(browser, scores):
    browser.execute_script("window.print = () => (document.title = 'printed')")
    browser.find_element("xpath", f"//article[.//h3[contains(., '{MULE}')]]//button").click()
    assert browser.title == "printed" and printed_pages(browser) <= 2
    with emulating(browser, media="print"):
        text = browser.find_element("tag name", "body").text
    assert MULE in text and "=1+1" not in text and "flagged" not in text
    browser.find_element("css selector", "#alone button").click()
    assert len(shown(browser, ".case")) >= 4


def test_the_report_is_accessible_on_a_phone(browser, scores):
    search(browser, "cycle")
    with emulating(browser, width=390, scheme="dark"):
        assert not overflows(browser) and accessibility_faults(browser) == []


@pytest.mark.parametrize("graph", [planted_graph().graph, Graph(x=[[1.0]], edge_index=[])])
def test_a_matrix_graph_fits_a_phone(browser, tmp_path, graph):
    written(tmp_path / "r.html", graph)
    browser.get((tmp_path / "r.html").as_uri())
    with emulating(browser, width=390):
        assert not overflows(browser) and shown(browser, ".case")
    assert browser.get_log("browser") == []


def test_a_case_shows_each_event_as_the_export_wrote_it(browser, tmp_path):
    table = more(payments(), ("MULE", "UNKNOWN", 9999.5, 11.25), ("A001", "MULE", 70_000, 10.5))
    table = table.assign(
        txn_id="T" + table.index.astype(str),
        currency=np.where(table["amount"] == 70_000, "JPY", "EUR"),
        time=table["time"].dt.strftime("%Y-%m-%dT%H:%M:%S+09:00"),
    )
    table.to_csv(tmp_path / "e.csv", index=False)
    written(tmp_path / "report.html", read_graph(tmp_path / "e.csv"))
    browser.get((tmp_path / "report.html").as_uri())
    case = browser.find_element("css selector", ".case")
    assert "MULE unknown 9,999.50 EUR 2025-03-25 06:00 UTC+09:00 T307 309" in case.text
    titles = case.find_elements("css selector", "svg title")
    expected = "A001 to MULE: 937.50 EUR and 70,000 JPY in 2 payments"
    assert expected in [title.get_attribute("textContent") for title in titles]
