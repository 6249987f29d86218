"""How long the review app makes a reader wait, as Chromium measures it.

    python -m benchmarks.review [FOLDER...] [--million]

Each folder holds edges.csv, and perhaps nodes.csv. `--million` adds two generated graphs of a
million nodes: a matrix with a hub of 100,000 links, and an export of payments.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from selenium.webdriver import Chrome

from benchmarks.browser import start_chromium
from benchmarks.exports import write_export
from benchmarks.speed._files import write_matrices
from benchmarks.speed._generators import power_law
from benchmarks.speed._processes import isolated, script
from benchmarks.tables import print_header, print_row

_CASES, _ROUNDS = 20, 5
_LISTS = (
    *("", "?sort=score&start=5000", "?q=12", "?evidence=lockstep&ring=any"),
    *("verdicts", "learned", "help"),
)
_POST = """
    const [action, body, done] = arguments, start = performance.now();
    fetch(action, {method: "POST", body: JSON.stringify(body)})
        .then((response) => response.json())
        .then((answer) => done([performance.now() - start, answer]));
"""
_LARGEST_RING = """
    const size = (row) => +row.cells[1].textContent.replace(",", "");
    const rows = [...document.querySelectorAll("tbody tr")].sort((a, b) => size(b) - size(a));
    return rows[0]?.querySelector("a").getAttribute("href");
"""


class _Reader:
    """Uses the app as a person would, and notes each wait in milliseconds."""

    def __init__(self, browser: Chrome, root: str) -> None:
        self._browser, self._root = browser, root
        self.waits: dict[str, list[tuple[float, str]]] = defaultdict(list)

    def look_around(self, heading: str) -> None:
        """Every sort of page, with the busiest node and the largest of the first rings."""
        for address in (*_LISTS, "?sort=events"):
            self._open(address, heading)
        hub = self._browser.find_element("css selector", "a.open").get_dom_attribute("href")
        self._open("rings", heading)
        for address in filter(None, (hub, self._browser.execute_script(_LARGEST_RING))):
            self._open(re.sub("node|ring", "case.html", address, count=1), heading)
            self._open(address, heading)

    def work(self, count: int, *, waits_for_learning: bool) -> None:
        """Decide the next cases. Without waiting, each page competes with a round of learning."""
        for number in range(count):
            choosing, case = self._post("next", {})
            self._open(case["address"], "Page" if waits_for_learning else "Busy page", choosing)
            subject, decision = (
                case["address"].partition("?")[2],
                ("normal", "anomalous")[number % 2],
            )
            wait, _ = self._post("decide", {"subject": subject, "decision": decision})
            self.waits["Verdict"].append((wait, subject))
            if waits_for_learning:
                self.waits["New order"].append((self.wait_for_learning(), subject))

    def wait_for_learning(self) -> float:
        start = time.perf_counter()
        while self._post("news", {})[1]["learning"]:
            time.sleep(0.05)
        return 1000 * (time.perf_counter() - start)

    def _open(self, address: str, heading: str, before: float = 0) -> None:
        self._browser.get(self._root + address.removeprefix("./"))
        timing = self._browser.execute_script(
            "return performance.getEntriesByType('navigation')[0]"
        )
        assert timing["responseStatus"] == 200, address
        self.waits[heading].append((before + timing["domComplete"], address))
        self.waits["Server"].append((timing["responseEnd"] - timing["requestStart"], address))

    def _post(self, action: str, body: dict[str, str]) -> tuple[float, Any]:
        return self._browser.execute_async_script(_POST, self._root + action, body)


@contextmanager
def _serving(files: list[str | Path], home: Path) -> Iterator[str]:
    command = [script("gadmore"), "review", *files, "--no-browser"]
    env = os.environ | {"GADMORE_HOME": str(home)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            line = next(line for line in process.stdout if line.startswith("Open "))
            yield line.split()[1].replace("?token=", "") + "/"
        finally:
            process.terminate()


def _measure(browser: Chrome, title: str, files: list[str | Path], home: Path) -> list[str]:
    """Prints the graph's row, and returns its slowest pages."""
    start = time.perf_counter()
    with _serving(files, home) as root:
        ready, reader = time.perf_counter() - start, _Reader(browser, root)
        browser.get(root)  # The browser's own start is no part of a page's time.
        reader.look_around("Busy page")  # The learner is getting ready meanwhile.
        reader.work(_CASES, waits_for_learning=False)
        reader.wait_for_learning()
        reader.work(_ROUNDS, waits_for_learning=True)
        reader.look_around("Page")
    columns = (
        reader.waits[name] for name in ("Server", "Page", "Busy page", "Verdict", "New order")
    )
    cells = (f"{median(wait for wait, _ in own):,.0f} ({max(own)[0]:,.0f})" for own in columns)
    print_row(title, f"{ready:.0f} s", *cells)
    return [
        f"{title}, {heading.lower()}: {wait:,.0f} ms for {address}"
        for heading in ("Server", "Page")
        for wait, address in sorted(reader.waits[heading], reverse=True)[:3]
    ]


def _graphs(arguments: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, list[str | Path]]]:
    for folder in arguments.folders:
        nodes = folder / "nodes.csv"
        yield folder.name, [folder / "edges.csv", *(["--nodes", nodes] if nodes.exists() else [])]
    if arguments.million:
        yield "A million nodes", [isolated(write_matrices, scratch, power_law, 10**6).graph]
        isolated(write_export, scratch, 10**6, 11)
        yield "A million accounts", [scratch / "payments.csv", "--nodes", scratch / "accounts.csv"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", metavar="FOLDER")
    parser.add_argument("--million", action="store_true")
    arguments, slowest = parser.parse_args(), []
    if (browser := start_chromium()) is None:
        parser.error("install chromium and chromedriver")
    with browser, tempfile.TemporaryDirectory() as scratch:
        print("Milliseconds: the median, and the worst in brackets.")
        print_header(
            "Graph", "Start", "Answer", "Page", "Page while learning", "Verdict", "New order"
        )
        for title, files in _graphs(arguments, Path(scratch)):
            slowest += _measure(browser, title, files, Path(scratch) / "home")
    print("\nThe slowest:", *slowest, sep="\n")


if __name__ == "__main__":
    main()
