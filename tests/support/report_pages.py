"""A report in the browser, as a file or served, and a click on each of its controls."""

from collections import Counter
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

from tests.support.browser import watched

# Clicks one link to each address, and gives what it then shows. One call keeps hundreds quick.
_FOLLOW = """view => {
  const home = location.hash, found = {};
  for (const link of view.querySelectorAll("a[href^='#']:not(svg a)")) {
    const href = link.getAttribute("href");
    if (href in found) continue;
    link.click();
    const shown = document.querySelector(".view:not([hidden])");
    found[href] = location.hash === href && (href.startsWith("#gallery")
      ? shown.querySelector("#count").textContent
      : shown.querySelectorAll(".protocol:not([hidden]), section").length);
    go(home || "#");
  }
  return found;
}"""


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


def followed(view):
    """For each link: the gallery's count, or the number of protocols or sections that it shows."""
    return view.evaluate(_FOLLOW)


def click_everything(page, report, address):
    """Click each link and summary of a view, check what it did, and count them by kind."""
    page.evaluate("address => { location.hash = address; }", address)
    view, clicked = page.locator(f"{address.partition('?')[0]}-view"), Counter()
    expect(view).to_be_visible()
    for summary in view.locator("summary:visible").all():
        details = summary.locator("..")
        was_open = details.evaluate("details => details.open")
        summary.click()
        expect(details).to_have_js_property("open", not was_open)
        clicked["summary"] += 1
    for href, shown in followed(view).items():
        assert shown, href
        clicked["link"] += 1
    for link in view.locator("a[download]:visible").all():
        href = link.get_attribute("href")
        page.wait_for_timeout(150)  # Chromium drops downloads beyond ten in a second.
        with page.expect_download() as saving:
            link.click()
        assert saving.value.suggested_filename == href.rpartition("/")[2]
        assert saving.value.path().read_bytes() == (report.parent / href).read_bytes()
        clicked["download"] += 1
    return clicked
