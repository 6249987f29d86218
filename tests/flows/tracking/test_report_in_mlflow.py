"""The report as MLflow's own pages show it, in a sandboxed frame."""

from functools import partial

from flows.mlflow_address import tracking_uri
from flows.tracking import start_run
from gadmore_core import Detector, read_graph
from gadmore_core.findings.report import write_report
from tests.pages import MULE, until, until_shown
from tests.support import EXAMPLE, answers, free_port, in_background, user_environment, wait_for


def test_three_clicks_reach_it_and_its_links_work_though_its_name_has_a_hash(
    browser, home, tmp_path, mlflow_database
):
    port, page = free_port(), tmp_path / "batch #7, 100%25.report.html"
    command = ("server", "--app-name", "gadmore", "--workers", 1, "--port", port)
    unused = ("ENABLE_AI_GATEWAY", "SERVE_ARTIFACTS", "SERVER_ENABLE_JOB_EXECUTION")
    env = user_environment(home, **{f"MLFLOW_{name}": "false" for name in unused})
    env["MLFLOW_BACKEND_STORE_URI"] = tracking_uri()
    with in_background("mlflow", *command, env=env, folder=tmp_path):
        examination = Detector.pretrained().examine(read_graph(*EXAMPLE))
        write_report(page, examination, examination.scores(), "payments", "a model")
        with start_run("gadmore-test", "scores", {}) as run:
            run.log_file(page)
            run.describe(f"[The report]({run.link(page)})")
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/health"))

        # MLflow's assistant is no part of this, and might look for a model server on the machine.
        browser.execute_cdp_cmd("Network.enable", {})
        browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*/assistant/*"]})
        browser.get(f"http://127.0.0.1:{port}/#/experiments?workflowType=machine_learning")
        for name in ("gadmore-test", "scores"):
            until(browser, partial(browser.find_elements, "link text", name))[0].click()
        [link] = until(browser, lambda: browser.find_elements("link text", "The report"))
        browser.get(link.get_attribute("href"))  # A click would open another tab.
        (frame,) = until(browser, lambda: browser.find_elements("css selector", "iframe[sandbox]"))
        browser.switch_to.frame(frame)
        until(browser, lambda: browser.find_elements("css selector", "#count:not(:empty)"))
        browser.execute_script("arguments[0].click()", browser.find_element("link text", MULE))
        until_shown(browser, ".case:focus h3", f"Account {MULE}")
        top = browser.execute_script("return document.activeElement.getBoundingClientRect().top")
        assert abs(top) < 2
