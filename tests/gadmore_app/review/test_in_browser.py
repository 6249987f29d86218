"""The review app as a person uses it, in headless Chromium."""

import re
import threading
from contextlib import contextmanager

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from gadmore_core import Detector
from tests.pages import (
    MARKUP,
    MULE,
    accessibility_faults,
    emulating,
    overflows,
    press,
    printed_pages,
    shown,
    until,
    until_shown,
)
from tests.support import EXAMPLE, free_port, in_background, user_environment, wait_for

CYCLE = "of=%3D1%2B1"


@pytest.fixture(autouse=True)
def blank_page(browser):
    """So that no page goes on asking a server that has stopped."""
    yield
    browser.get("about:blank")
    browser.get_log("browser")


def queue(browser):
    return shown(browser, ".nodes a.open")


def on_page(browser, heading):
    until_shown(browser, "h1", heading)
    until(browser, lambda: browser.execute_script("return document.readyState") == "complete")


def click(browser, selector):
    element = browser.find_element("css selector", selector)
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    element.click()


def test_the_queue_follows_review_order_and_can_be_filtered_searched_and_sorted(
    browser, app, example
):
    scores = example[1].scores().set_index("node_id")
    browser.get(f"{app.origin}/?token={app.gate.token}")
    assert queue(browser) == scores.sort_values("review_order").index[:50].tolist()

    def choose(name, words):
        Select(browser.find_element("id", name)).select_by_visible_text(words)

    choose("ring", "Ring 1")
    until(browser, lambda: set(queue(browser)) == set(MARKUP))
    choose("ring", "In no ring")
    choose("status", "Open and flagged")
    choose("evidence", "Bursts")
    until_shown(browser, ".nodes a.open", MULE)
    browser.refresh()  # The address has the whole view.
    choose("role", "account that many pay")
    until(browser, lambda: "Nothing here matches" in shown(browser, "#list")[0])

    browser.get(app.root)
    browser.find_element("link text", "Score").click()
    assert queue(browser)[:5] == scores.index[:5].tolist()
    browser.find_element("id", "q").send_keys(f"HOLDER</i> {MULE}")
    until_shown(browser, ".nodes a.open", MULE)


def test_a_reason_leads_to_its_rows_and_money_can_be_followed_there_and_back(browser, app):
    browser.get(app.root)
    press(browser, "/", MULE, Keys.ENTER)
    on_page(browser, f"Account {MULE}")
    click(browser, "#behind-timing")
    until_shown(browser, ".rows td:nth-child(2)", *[MULE] * 16)
    memo, row = shown(browser, ".rows tbody tr:first-child td")[-2:]
    assert memo == f"<i>invoice</i> {row}"
    browser.find_element("partial link text", "All").click()
    until(browser, lambda: len(shown(browser, ".rows tbody tr")) == 34)
    browser.find_element("link text", "<i>amount</i>").click()
    until(browser, lambda: shown(browser, ".rows td.number")[0] == "5,360.69")

    boxes = len(shown(browser, ".box"))
    click(browser, "[aria-label='Expand 017338']")
    until(browser, lambda: len(shown(browser, ".box")) > boxes)
    click(browser, ".rows tbody a")
    on_page(browser, "Account 015105")
    browser.back()
    on_page(browser, f"Account {MULE}")
    assert (
        shown(browser, ".rows td.number")[0] == "5,360.69" and len(shown(browser, ".box")) > boxes
    )
    assert browser.get_log("browser") == []


def test_the_keyboard_alone_decides_notes_skips_and_undoes(browser, app):
    browser.get(app.root)
    first = queue(browser)[0]
    press(browser, "s")
    on_page(browser, f"Account {first}")
    press(browser, "j")
    until(browser, lambda: shown(browser, "h1 bdi") not in ([], [first]))
    (second,) = shown(browser, "h1 bdi")
    on_page(browser, f"Account {second}")
    press(
        browser, "m", "a known shop", Keys.ESCAPE, "nn"
    )  # The second n must not hit the next case.
    until(browser, lambda: shown(browser, "h1 bdi") not in ([], [second], [first]))
    until_shown(browser, "#toast span", f"Marked as normal: {second}")
    assert app.verdicts() == {second: 0}
    assert app.desk.state().ledger.standing["note"].tolist() == ["a known shop"]

    press(browser, "u")
    on_page(browser, f"Account {second}")
    assert app.verdicts() == {}
    press(browser, "q")
    on_page(browser, "Accounts in <i>payments</i>.csv")
    press(browser, "k", Keys.ENTER)  # The queue has its focus on the case that was left.
    on_page(browser, f"Account {first}")
    ActionChains(browser).key_down(Keys.SHIFT).send_keys("a").key_up(Keys.SHIFT).perform()
    until(browser, lambda: app.verdicts() == dict.fromkeys(MARKUP, 1))


def test_learning_holds_nothing_up_and_moves_nothing_until_asked(browser, app, monkeypatch):
    may_learn, adapt = threading.Event(), Detector.adapt
    monkeypatch.setattr(Detector, "adapt", lambda *given: may_learn.wait(60) and adapt(*given))
    browser.get(app.root)
    before = queue(browser)
    rows = "return [...document.querySelectorAll('tbody tr')].map(row => row.offsetTop)"
    places = browser.execute_script(rows)
    press(browser, "j", "a", "n")
    until_shown(browser, "#tally", "2 reviewed, 1 found")
    assert shown(browser, ".nodes .status")[:2] == ["Anomalous", "Normal"]
    assert shown(browser, "#learning") and not shown(browser, "#reorder")

    may_learn.set()
    until(browser, lambda: shown(browser, "#reorder") and not shown(browser, "#learning"))
    assert queue(browser) == before and browser.execute_script(rows) == places
    press(browser, "r")
    taught = app.desk.source.detector.adapt(app.desk.book.graph, {before[0]: 1, before[1]: 0})
    expected = (
        taught.score(app.desk.book.graph).sort_values("review_order")["node_id"][:50].tolist()
    )
    until_shown(browser, ".nodes a.open", *expected)
    assert expected[:48] != before[2:]
    browser.get(f"{app.root}learned")
    assert "2 verdicts: 1 anomalous and 1 normal" in shown(browser, "main")[0]


@contextmanager
def second_tab(browser):
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    yield
    browser.close()
    browser.switch_to.window(first)


def test_two_tabs_see_each_others_verdicts_and_undo_only_their_own(browser, app):
    browser.get(f"{app.root}node?id={MULE}")
    press(browser, "a")
    until_shown(browser, ".heading .status", "Anomalous")
    with second_tab(browser):
        browser.get(f"{app.root}node?id={MULE}")
        assert shown(browser, ".heading .status") == ["Anomalous"]
        browser.get(f"{app.root}ring?{CYCLE}")
        click(browser, "#members tbody button.normal")
        until_shown(browser, "#members-decided", "1 normal 3 open")
        press(browser, "a")
        until_shown(browser, "#members-decided", "3 anomalous 1 normal")
    until_shown(browser, "#tally", "5 reviewed, 4 found")
    press(browser, "u")
    until_shown(browser, ".heading .status", "Flagged")
    assert set(app.verdicts()) == set(MARKUP)


def test_hostile_ids_and_notes_stay_text_on_every_page(browser, app):
    browser.get(f"{app.root}ring?{CYCLE}")
    for name in MARKUP:
        links = browser.find_elements("css selector", "#members a.open")
        next(link for link in links if link.get_attribute("textContent") == name).click()
        on_page(browser, f"Account {name}")
        browser.back()
    press(browser, "m", MARKUP[1], Keys.ENTER, "a")
    until_shown(browser, "#history .said", MARKUP[1])
    app.desk.learned_state()
    for page in (
        "?q=<i>",
        "rings",
        "verdicts",
        "learned",
        "help",
        f"case.html?{CYCLE}",
        "node?id=<i>",
    ):
        browser.get(app.root + page)
        assert browser.find_elements("css selector", "img, i, body script") == []
    assert [line for line in browser.get_log("browser") if "404" not in line["message"]] == []


@pytest.mark.parametrize(
    ("width", "scheme", "pages"),
    [
        (1300, "light", ["?ring=any", f"node?id={MULE}", "rings", "help", f"case.html?{CYCLE}"]),
        (390, "dark", ["?ring=any&status=all", f"ring?{CYCLE}", "verdicts", "learned"]),
    ],
)
def test_pages_fit_and_have_no_serious_fault_of_accessibility(browser, app, width, scheme, pages):
    app.decide(CYCLE, "anomalous", "long" * 50)
    app.decide("id=013395", "normal")
    app.desk.learned_state()
    with emulating(browser, width=width, scheme=scheme):
        for page in pages:
            browser.get(app.root + page)
            assert (page, overflows(browser), accessibility_faults(browser)) == (page, False, [])


def test_a_case_is_handed_over_alone_and_prints_on_a_few_pages(browser, app, tmp_path):
    app.decide(f"id={MULE}", "anomalous", "called the branch")
    app.decide("id=015105", "anomalous", "a matter of its own")
    app.desk.learned_state()
    saved = app.client.get("case.html", params={"id": MULE, "download": 1})
    assert saved.headers["content-disposition"] == f'attachment; filename="case-{MULE}.html"'
    (tmp_path / "case.html").write_bytes(saved.content)
    browser.get((tmp_path / "case.html").as_uri())
    assert len(shown(browser, ".rows tbody tr")) == 34 and printed_pages(browser) <= 4
    assert (
        shown(browser, ".said") == ["called the branch"] and shown(browser, ".box.anomalous") == []
    )
    assert not re.search(f"<script|<a |://|{app.gate.token}|013395", saved.text)
    assert browser.get_log("browser") == []

    browser.get(f"{app.root}node?id={MULE}")
    with emulating(browser, media="print"):
        assert shown(browser, "nav, button, .badge") == []


def test_verdicts_survive_a_kill_and_an_old_tab_comes_back(browser, home, tmp_path):
    port, log = free_port(), tmp_path / "review.log"
    # In place of a browser, the command starts a program that writes down the address.
    opener = tmp_path / "opener"
    opener.write_text('#!/bin/sh\necho "$1" > opened.partial && mv opened.partial opened\n')
    opener.chmod(0o700)

    @contextmanager
    def running(graph):
        command = ("review", graph, "--nodes", EXAMPLE[1], "--port", port)
        env = user_environment(home, BROWSER=opener)
        with in_background("gadmore", *command, env=env, folder=tmp_path) as process:
            wait_for(lambda: (tmp_path / "opened").exists() or process.poll() is not None)
            browser.get((tmp_path / "opened").read_text().strip())
            (tmp_path / "opened").unlink()
            yield process

    lines = EXAMPLE[0].read_text().splitlines(keepends=True)
    (tmp_path / "may.csv").write_text("".join(lines[:1700]))
    with running("may.csv") as process:
        browser.get(bookmark := f"{browser.current_url}node?id={MULE}")
        press(browser, "a")
        until(browser, lambda: shown(browser, "#toast"))
        process.kill()
        process.wait()
        press(browser, "n")
        until(browser, lambda: shown(browser, "#offline"))
        assert "not done" in shown(browser, "#toast")[0]
    with running(EXAMPLE[0]) as process:
        browser.get(bookmark)
        until_shown(browser, ".heading .status", "Anomalous")
        assert re.search(r"under the name may-\w+, which has 1 verdict", log.read_text())
    assert process.returncode == 0
