"""The page in a real browser, by real clicks and keys."""

import re
import signal
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

import provise
from tests.support.browser import chromium
from tests.support.packages import record, write_package
from tests.support.reviewing import (
    BAR,
    BOXES,
    KINDS,
    PATH,
    SHIFT,
    ask,
    drawn_run,
    near,
    package_of,
    review_command,
    saved,
    serving,
    shifted_boxes_run,
    written_boxes_run,
)

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}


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
        case "numbered" if page.get_by_role("button", name="B. four").count():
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


def outlined(figure):
    """The boxes that are shown over a picture, in its own 0–1 frame."""
    size = figure.locator("img").bounding_box()
    numbers = re.findall(r"[\d.]+", figure.locator(".area").get_attribute("d"))
    corners = np.array(numbers, float).reshape(-1, 4, 2) / (size["width"], size["height"])
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def test_boxes_that_are_dragged_on_a_shifted_drawing_are_saved_in_the_sources_frame(browser):
    run, as_drawn = shifted_boxes_run(), BOXES + np.tile(SHIFT, 2)
    with serving(run) as server, opened(browser, server.url, **DESKTOP) as page:
        expect(page.get_by_role("button", name="Save")).to_be_disabled()
        source, drawing = page.locator(".pair figure").all()
        frame = drawing.locator("img").bounding_box()
        corner, size = (frame["x"], frame["y"]), (frame["width"], frame["height"])
        for start, end in corner + size * np.reshape([*as_drawn, [0.9, 0.1, 0.95, 0.2]], (3, 2, 2)):
            page.mouse.move(*start)
            page.mouse.down()
            page.mouse.move(*end, steps=3)
            page.mouse.up()
        page.get_by_role("button", name="Remove last").click()
        assert near(outlined(drawing), as_drawn, 0.005)
        assert near(outlined(source), BOXES, 0.005)
        page.keyboard.press("Enter")
        wait_for(page, 1, 1)
    assert near(saved(run.path / "labels/ada.jsonl")["q"]["drawn"], BOXES, 0.005)
    assert provise.audit(run)["agreement"] == 100


def test_written_boxes_are_outlined_on_the_source(browser):
    with serving(written_boxes_run()) as server, opened(browser, server.url, **DESKTOP) as page:
        expect(page.get_by_text("Does the overlay match the reply?")).to_be_visible()
        assert near(outlined(page.locator(".pair figure").first), BOXES, 0.005)


def test_a_phone_can_label_and_a_double_click_labels_once(browser, tmp_path):
    run = drawn_run(tmp_path, ["boolean", "mask", "points"])
    with serving(run) as server, opened(browser, server.url, **PHONE) as page:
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


@contextmanager
def answering(browser, bench, size=DESKTOP, **asked):
    """A page on which ada answers into the folder `person`."""
    with (
        serving(bench, answer=True, out="person", **asked) as server,
        opened(browser, server.url, **size) as page,
    ):
        expect(page.locator("#card")).to_be_visible()
        yield page


def answers():
    return [label["drawn"] for label in saved("person/answers.jsonl").values()]


def test_a_label_of_two_digits_is_typed_whole(browser):
    slots = [{"label": str(number), "text": str(number)} for number in range(1, 13)]
    records = [record(f"q{n}", answer="11", answer_type="choice", choices=slots) for n in range(4)]
    with answering(browser, write_package("bench", records)) as page:
        for number, keys in enumerate(("11", "1\n", "\n12"), 1):
            page.keyboard.type(keys, delay=50)
            wait_for(page, number, 4)
    assert answers() == ["11", "1", "12"]


def test_undo_takes_one_label_and_only_that_of_its_own_tab(browser):
    with answering(browser, write_package("bench", [record(f"q{n}") for n in range(5)])) as page:
        for number in (1, 2, 3):
            page.get_by_role("button", name=str(number), exact=True).click()
            wait_for(page, number, 5)
        page.get_by_role("button", name="Undo").dblclick(delay=150)
        wait_for(page, 2, 5)
        with opened(browser, page.url) as other:
            other.get_by_role("button", name="9", exact=True).click()
            wait_for(other, 3, 5)
        assert answers() == [1, 2, 9]
        with page.expect_response("**/undo"):
            page.get_by_role("button", name="Undo").click()
    assert answers() == [1, 9]


def test_on_a_phone_a_swipe_adds_nothing_to_a_path_and_save_is_in_reach(browser, tmp_path):
    run = drawn_run(tmp_path, ["path"])
    with serving(run) as server, opened(browser, server.url, **PHONE) as page:
        wait_for(page, 0, 1)
        for point in PATH:
            page.touchscreen.tap(*place(page, *point))
        expect(page.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)
        (x, y), finger = place(page, 0.9, 0.5), page.context.new_cdp_session(page)
        for kind, rise in (("Start", 0), ("Move", 40), ("Move", 120), ("End", None)):
            points = [] if rise is None else [{"x": x, "y": y - rise}]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.wait_for_function("() => scrollY > 0")
        page.get_by_role("button", name="Save").click()
        wait_for(page, 1, 1)
    assert near(saved(run.path / "labels/ada.jsonl")["secret-id-path"]["drawn"], PATH)


def test_finish_asks_about_a_path_that_is_not_saved(browser):
    with answering(browser, package_of("bench", ["path"])) as page:
        asked = []
        page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
        click(page, *PATH)
        page.get_by_role("button", name="Finish").click()
        page.get_by_role("button", name="Save").click()
        wait_for(page, 1, 1)
        page.get_by_role("button", name="Finish").click()
        expect(page.get_by_text("Finished")).to_be_visible()
    assert asked == ["Your answer to this question is not saved. Finish without it?"]


@pytest.mark.parametrize("out", [None, "person"])
def test_answers_are_kept_when_the_limit_grows(browser, out):
    options = {"answer": True, "tasks": "counting", "out": out}
    with serving("synth", limit=1, **options) as first:
        ask(first.url, "cards/0", {"drawn": 14})
    with serving("synth", limit=2, **options) as second, opened(browser, second.url) as page:
        wait_for(page, 1, 2)
        page.get_by_role("button", name="13").click()
        wait_for(page, 2, 2)
    assert [result["prediction"] for result in second.ended.results] == [14, 13]
    with serving("synth,seed=1", limit=2, **options | {"out": None}) as other_pictures:
        assert other_pictures.labelled == 0


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_candidate_views_are_in_view_with_the_buttons(browser, size):
    with answering(browser, "synth", size, tasks="navigation", limit=1) as page:
        expect(page.locator(".other img")).to_have_count(4)
        for each in page.locator("img, #controls button").all():
            expect(each).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_the_key_of_a_code_is_in_view_with_the_drawing_and_buttons(browser, tmp_path):
    run = drawn_run(tmp_path, ["choice"])
    with serving(run) as server, opened(browser, server.url, **PHONE) as page:
        expect(page.locator("#prompt")).to_contain_text("<b>hat</b>")
        for each in page.locator(".drawing img, #prompt, #controls button").all():
            expect(each).to_be_in_viewport(ratio=0.99)


def test_a_second_click_moves_the_point_of_a_question_about_one_object(browser):
    fields = {"answer": [[0.5, 0.5]], "evaluation": {"metric": "point_distance"}}
    records = [record(f"q{n}", question="Point to the red cup.", **fields) for n in range(2)]
    with answering(browser, write_package("bench", records)) as page:
        expect(page.locator("#how")).to_contain_text("Another click moves the point")
        click(page, (0.2, 0.2), (0.5, 0.5))
        page.keyboard.press("Enter")
        wait_for(page, 1, 2)
        page.get_by_role("button", name="Add more points").click()
        click(page, (0.2, 0.2), (0.5, 0.5))
        page.keyboard.press("Enter")
        wait_for(page, 2, 2)
    moved, both = answers()
    assert (near(moved, [[0.5, 0.5]]), near(both, [[0.2, 0.2], [0.5, 0.5]])) == (True, True)


def test_the_page_says_when_an_entry_was_not_saved(browser):
    bench, page = package_of("bench", ["length"]), browser.new_page()
    with serving(bench, answer=True, out="person") as server:
        page.goto(server.url)
        for text, complaint in (("2", "no unit"), ("2 cubits", "'cubit' is not known")):
            page.get_by_role("textbox").fill(text)
            page.keyboard.press("Enter")
            expect(page.get_by_role("alert")).to_contain_text(complaint)
    page.get_by_role("button", name="I cannot tell").click()
    expect(page.get_by_role("alert")).to_contain_text("The server has stopped")
    assert not server.ended.complete
    page.close()
