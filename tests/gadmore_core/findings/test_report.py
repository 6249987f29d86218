"""The report, in headless Chromium."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver

from gadmore_core import Detector, Graph, read_graph
from gadmore_core.findings.report import write_report
from tests.payments import more, payments
from tests.support import EXAMPLE, ROOT, planted_graph

MARKUP = [
    "</script><script>document.title='ran'</script>",
    '"><img src=x onerror=alert(1)>',
    "=1+1",
]
QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1300,900"
)


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("install chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in QUIET.split() + ["--no-sandbox"] * is_root:
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def open_report(browser, path, graph):
    scores = Detector.pretrained().score(graph)
    write_report(path, graph, scores, "<b>payments</b>")
    browser.get(path.as_uri())
    return scores


@pytest.fixture
def scores(browser, tmp_path):
    """The example, with markup for ids in a cycle and for the name of a column."""
    edges, accounts = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in EXAMPLE)
    cycle = pd.read_csv(ROOT / "examples" / "truth.csv", dtype=str).query("kind == 'cycle'")
    renamed = dict(zip(cycle["account"], MARKUP, strict=False))
    edges = edges.replace(renamed).rename(columns={"amount": "<i>amount</i>"})
    return open_report(browser, tmp_path / "r.html", read_graph(edges, accounts.replace(renamed)))


def shown(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])]"
        ".filter(element => element.checkVisibility()).map(element => element.textContent)",
        selector,
    )


def test_the_page_loads_nothing_and_keeps_markup_as_text(browser, scores):
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.title == "Suspicious nodes in <b>payments</b>"
    assert len(browser.find_elements("css selector", "script, img, i, h1 b")) == 1
    assert shown(browser, "#nodes td.id") == scores["node_id"][:25].tolist()
    assert set(MARKUP) < set(shown(browser, "#nodes td.id"))
    assert "2,238 rows of 5 columns" in shown(browser, "#audit")[0]
    assert shown(browser, "#distribution rect.flagged")


def test_searching_narrows_the_list_and_the_cases(browser, scores):
    browser.find_element("id", "more").click()
    assert len(shown(browser, "#nodes td.id")) == 100
    search = browser.find_element("id", "search")
    search.send_keys("CYCLE of 4")
    cycle = scores[scores["reason"].str.contains("cycle of 4")]["node_id"].tolist()
    assert shown(browser, "#nodes td.id") == cycle and len(cycle) == 4
    assert shown(browser, ".case h3") == ["Ring 1: 4 nodes"]
    search.send_keys(" zzz")
    assert shown(browser, "#count") == ["None of the listed nodes matches"]


def test_a_node_links_to_its_case_and_a_ring_is_drawn_whole(browser, scores):
    browser.find_element("link text", "=1+1").click()
    ring = scores[scores["group_id"] == 1]["node_id"]
    assert set(shown(browser, ":target g:has(circle.member)")[0].split()) & set(
        " ".join(ring).split()
    )
    assert len(shown(browser, ":target circle.member")) == len(ring)
    assert len(shown(browser, ":target line.inside")) == len(ring)
    # The example has four schemes, and each is a case.
    assert len(shown(browser, ".case figure svg")) == len(shown(browser, ".case")) >= 4


@pytest.mark.parametrize("graph", [planted_graph().graph, Graph(x=[[1.0]], edge_index=[])])
def test_a_matrix_graph_fits_a_phone(browser, tmp_path, graph):
    open_report(browser, tmp_path / "r.html", graph)
    browser.set_window_size(420, 800)
    overflow = browser.execute_script("return document.documentElement.scrollWidth - innerWidth")
    browser.set_window_size(1300, 900)
    assert overflow <= 0 and shown(browser, ".case") and browser.get_log("browser") == []


def test_a_case_shows_each_event_as_the_export_wrote_it(browser, tmp_path):
    table = more(payments(), ("MULE", "UNKNOWN", 9999.5, 11.25), ("A001", "MULE", 70_000, 10.5))
    table = table.assign(
        txn_id="T" + table.index.astype(str),
        currency=np.where(table["amount"] == 70_000, "JPY", "EUR"),
        time=table["time"].dt.strftime("%Y-%m-%dT%H:%M:%S+09:00"),
    )
    table.to_csv(tmp_path / "e.csv", index=False)
    open_report(browser, tmp_path / "report.html", read_graph(tmp_path / "e.csv"))
    case = browser.find_element("css selector", ".case")
    assert "MULE unknown 9,999.50 EUR 2025-03-25 06:00 UTC+09:00 T307 309" in case.text
    titles = case.find_elements("css selector", "svg title")
    expected = "A001 to MULE: 2 edges, amount 937.50 EUR and 70,000 JPY"
    assert expected in [title.get_attribute("textContent") for title in titles]
