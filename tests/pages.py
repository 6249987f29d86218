"""For tests of pages in headless Chromium."""

import base64
import re
from contextlib import contextmanager
from importlib import resources

import pandas as pd
from selenium.common import JavascriptException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import EXAMPLE, ROOT

MARKUP = [
    "</script><script>document.title='ran'</script>",
    '"><img src=x onerror=alert(1)>',
    "=1+1",
    "../a b?id=c&d#e%2F",
]
MULE = "011461"  # In the example, it collects from 16 senders.


def hostile_example():
    """The example's tables, with markup for a cycle's ids, a column's name, memos and names."""
    edges, accounts = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in EXAMPLE)
    cycle = pd.read_csv(ROOT / "examples" / "truth.csv", dtype=str).query("kind == 'cycle'")
    renamed = dict(zip(cycle["account"], MARKUP, strict=True))
    edges = edges.replace(renamed).rename(columns={"amount": "<i>amount</i>"})
    edges["memo"] = [f"<i>invoice</i> {row + 2}" for row in edges.index]
    accounts["holder"] = "<i>Holder</i> " + accounts["account"]
    return edges, accounts.replace(renamed)


def shown(browser, selector):
    """The text of each visible element that matches, with its white space tidied."""
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])]"
        ".filter(one => one.checkVisibility() && one.getBoundingClientRect().width)"
        ".map(one => one.textContent.replace(/\\s+/g, ' ').trim())",
        selector,
    )


def until(browser, condition):
    wait = WebDriverWait(browser, 60, 0.03, ignored_exceptions=[JavascriptException])
    return wait.until(lambda _: condition())


def until_shown(browser, selector, *expected):
    until(browser, lambda: shown(browser, selector) == list(expected))


def press(browser, *keys):
    ActionChains(browser, duration=0).send_keys(*keys).perform()


@contextmanager
def emulating(browser, *, width=1300, media="screen", scheme="light"):
    screen = {"width": width, "height": 850, "deviceScaleFactor": 1, "mobile": False}
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})
    try:
        yield
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {})


def overflows(browser):
    return browser.execute_script("return document.documentElement.scrollWidth > innerWidth")


def printed_pages(browser):
    return len(re.findall(rb"/Type\s*/Page\b", base64.b64decode(browser.print_page())))


def accessibility_faults(browser):
    """What axe-core rates as serious or critical on the open page."""
    axe = (resources.files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
    browser.execute_cdp_cmd("Runtime.evaluate", {"expression": axe})
    violations = browser.execute_script(
        "return axe.run({resultTypes: ['violations'], preload: false}).then(r => r.violations)"
    )
    return [
        (rule["id"], rule["nodes"][0]["html"], rule["nodes"][0]["failureSummary"])
        for rule in violations
        if rule["impact"] in ("serious", "critical")
    ]
