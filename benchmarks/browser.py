"""Headless Chromium, for the benchmark and the tests of the pages."""

import os
import shutil

from selenium.webdriver import Chrome, ChromeOptions, ChromeService

_QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-proxy-server --window-size=1300,900"
)


def start_chromium() -> Chrome | None:
    """None unless both `chromium` and `chromedriver` are on the path."""
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        return None
    options = ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in _QUIET.split() + ["--no-sandbox"] * is_root:
        options.add_argument(argument)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    return Chrome(options, ChromeService(driver))
