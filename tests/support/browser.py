"""Headless Chromium, watched for console errors and for requests that leave the report."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH; on Debian, install the package `chromium`")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def watched(browser, report, address="", **options):
    page, faults = browser.new_page(**options), []
    home = report.resolve().parent.as_uri() + "/"
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
    page.goto(report.resolve().as_uri() + address)
    yield page
    page.close()
    assert faults == []
