"""A report in the browser, as a file or served, and a click on each of its controls."""

from collections import Counter
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

from tests.support.browser import watched

_SHOWN = {"#gallery": ".card", "#protocols": ".protocol:visible", "#plots": "figure:visible"}


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def opened(browser, report, address="", *, served):
    if not served:
        with watched(browser, report, address) as page:
            yield page
        return
    handler = partial(_QuietHandler, directory=report.resolve().parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        page, faults = browser.new_page(), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"http://127.0.0.1:{server.server_port}/{address}")
        yield page
        page.close()
        server.shutdown()
    assert faults == []


def click_everything(page, report, address):
    """Click each link and summary of a view, check what it did, and count them by kind."""
    page.evaluate("address => { location.hash = address; }", address)
    view, clicked, seen = page.locator(f"{address.partition('?')[0]}-view"), Counter(), set()
    expect(view).to_be_visible()
    for summary in view.locator("summary:visible").all():
        details = summary.locator("..")
        was_open = details.evaluate("details => details.open")
        summary.click()
        expect(details).to_have_js_property("open", not was_open)
        clicked["summary"] += 1
    links = view.locator("a:visible:not(svg a)")
    for number, href in enumerate(
        links.evaluate_all("all => all.map(a => a.getAttribute('href'))")
    ):
        if href in seen:
            continue
        seen.add(href)
        if href.startswith("#"):
            links.nth(number).click()
            assert page.url.endswith(href)
            expect(page.locator(_SHOWN[href.partition("?")[0]]).first).to_be_visible()
            page.go_back()
        else:
            with page.expect_download() as saving:
                links.nth(number).click()
            assert saving.value.suggested_filename == href.rpartition("/")[2]
            assert saving.value.path().read_bytes() == (report.parent / href).read_bytes()
        clicked["link" if href.startswith("#") else "download"] += 1
    return clicked
