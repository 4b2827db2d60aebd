"""The page in a real browser, by real clicks and keys."""

import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import provise
from tests.support.browser import chromium
from tests.support.reviewing import (
    BAR,
    KINDS,
    PATH,
    drawn_run,
    near,
    package_of,
    review_command,
    saved,
    serving,
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@contextmanager
def opened(browser, url, **options):
    page, faults = browser.new_page(**options), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    page.goto(url)
    yield page
    page.close()
    assert faults == []


def place(page, x, y):
    """A place of the source, on the drawing with its bars if there is one."""
    if (drawing := page.locator(".drawing img")).count():
        height = drawing.evaluate("image => image.naturalHeight")
        image, y = drawing, (BAR + (height - 2 * BAR) * y) / height
    else:
        image = page.locator(".pair img")
    box = image.bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def click(page, *points):
    for point in points:
        page.mouse.click(*place(page, *point))


def drag(page, start, *rest):
    page.mouse.move(*place(page, *start))
    page.mouse.down()
    for point in rest:
        page.mouse.move(*place(page, *point), steps=3)
    page.mouse.up()


def enter_the_truth(page, kind):
    press = page.keyboard.press
    match kind:
        case "choice":
            expect(page.get_by_role("button", name="B. <b>hat</b>")).to_be_visible()
            return press("b")
        case "numbered" if page.locator(".list").count():
            return page.get_by_role("button", name="B. four").click()
        case "numbered":
            return page.get_by_role("button", name="4", exact=True).click()
        case "boolean":
            return press("y")
        case "mask" if page.locator(".drawing").count():
            expect(page.locator(".drawing .area")).to_be_visible()
            return press("y")
        case "compass":
            return press("1")
        case "count" | "length":
            page.keyboard.type({"count": "3", "length": "150 cm"}[kind])
        case _:
            mark_the_truth(page, kind)
    return press("Enter")


def mark_the_truth(page, kind):
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    match kind:
        case "angle":
            drag(page, (0.3, 0.7), (0.6, 0.3))  # 96 pixels each way.
        case "points":
            click(page, (0.25, 0.2), (0.7, 0.9), (0.5, 0.5))
            page.get_by_role("button", name="Remove last").click()
        case "box":
            drag(page, (0.9, 0.9), (0.8, 0.8))
            drag(page, (0.6, 0.1), (0.2, 0.7))
        case "path":
            click(page, (0.9, 0.1))
            page.keyboard.press("Escape")
            click(page, PATH[0])
            drag(page, *PATH[1:])
        case "mask":
            click(page, (0.4, 0.4), (0.6, 0.4), (0.6, 0.6), (0.4, 0.6))


def wait_for(page, done, total):
    expect(page.locator("#count")).to_have_text(f"{done} of {total} done", timeout=30_000)


def work(page, numbers, total):
    for number in numbers:
        wait_for(page, number, total)
        enter_the_truth(page, page.locator("#question").inner_text())
    wait_for(page, numbers[-1] + 1, total)


def test_every_kind_is_labelled_across_a_restart(browser, tmp_path):
    run, total = drawn_run(tmp_path, KINDS), len(KINDS)
    with review_command(run.path, "--as", "ada") as first, opened(browser, first.url) as page:
        work(page, range(5), total)
        asked = page.locator("#question").inner_text()
        page.get_by_role("button", name="gives no answer").click()
        wait_for(page, 6, total)
    with serving(run) as second, opened(browser, second.url) as page:
        assert second.labelled == 6
        wait_for(page, 6, total)
        page.keyboard.press("z")
        expect(page.locator("#question")).to_have_text(asked)
        work(page, range(5, total), total)
        expect(page.get_by_text("All done")).to_be_visible()
        page.get_by_role("button", name="Finish").click()
        expect(page.get_by_text("Finished")).to_be_visible()
    assert second.ended == {"reviewer": "ada", "labelled": total, "total": total}
    labels = {k.split("-")[-1]: v for k, v in saved(run.path / "labels/ada.jsonl").items()}
    drawn = {kind: label["drawn"] for kind, label in labels.items()}
    exact = {"choice": "B", "boolean": True, "count": 3, "numbered": "B", "compass": "front-left"}
    assert drawn.items() >= (exact | {"length": {"value": 150, "unit": "cm"}}).items()
    assert near(drawn["angle"], 45, 2)
    assert near(drawn["points"], KINDS["points"][1]["answer"])
    assert near(drawn["box"], KINDS["box"][1]["answer"])
    assert near([drawn["path"][n] for n in (0, 1, -1)], PATH)
    assert [kind for kind, label in labels.items() if not label["blind"]] == ["mask"]
    found = provise.audit(run)
    assert (found["n"], found["agreement"], found["not_blind"]) == (total, 100, 1)
    assert found["corrected_overall"] == pytest.approx(run.overall)


def test_answering_makes_an_ordinary_run_across_a_restart(browser):
    bench, total = package_of("bench", KINDS), len(KINDS)
    arguments = (bench, "--answer", "--as", "ada", "--out", "person")
    with review_command(*arguments) as first, opened(browser, first.url) as page:
        work(page, range(4), total)
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait() == 3
    assert provise.Run(bench.with_name("person")).summary["error"] == total - 4
    with serving(bench, answer=True, out="person") as second, opened(browser, second.url) as page:
        work(page, range(4, total), total)
        assert provise.Run(bench.with_name("person")).complete  # Before the server is stopped.
    assert second.ended.summary["model"] == "human:ada"
    assert [result["outcome"] for result in second.ended.results] == ["correct"] * total
    assert second.ended.overall > 98


def test_a_phone_can_label_and_a_double_click_labels_once(browser, tmp_path):
    run = drawn_run(tmp_path, ["boolean", "mask", "points"])
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    with serving(run) as server, opened(browser, server.url, **phone) as page:
        for number in range(3):
            wait_for(page, number, 3)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            match page.locator("#question").inner_text():
                case "boolean":
                    page.get_by_role("button", name="No, false").dblclick(delay=150)
                case "mask":
                    page.get_by_role("button", name="Reject").tap()
                case "points":
                    page.touchscreen.tap(*place(page, 0.25, 0.2))
                    page.get_by_role("button", name="Save").tap()
        wait_for(page, 3, 3)
    labels = saved(run.path / "labels/ada.jsonl")
    assert labels["secret-id-boolean"]["drawn"] is False
    assert labels["secret-id-mask"]["rejected"]
    assert near(labels["secret-id-points"]["drawn"], [[0.25, 0.2]])


def test_the_page_says_when_an_entry_was_not_saved(browser):
    bench, page = package_of("bench", ["length"]), browser.new_page()
    with serving(bench, answer=True, out="person") as server:
        page.goto(server.url)
        for text, complaint in (("2", "no unit"), ("2 cubits", "'cubits' is not known")):
            page.get_by_role("textbox").fill(text)
            page.keyboard.press("Enter")
            expect(page.get_by_role("alert")).to_contain_text(complaint)
    page.get_by_role("button", name="I cannot tell").click()
    expect(page.get_by_role("alert")).to_contain_text("The server has stopped")
    assert not server.ended.complete
    page.close()
