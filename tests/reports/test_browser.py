from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

import provise
from tests.support.browser import chromium, watched
from tests.support.packages import lettered, record, write_package
from tests.support.report_pages import click_everything, opened
from tests.support.scored import scored_run
from tests.support.servers import StandIn, verdict

MARKUP = '</script><img src=x class=planted onerror="console.log(1)"><b class=planted>'
LONG = "a-laboratory/a-very-long-model-name-that-differs-only-at-its-end-2026-08-01"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
ODD_ID = "a b&c#d?/é"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def report(browser, tmp_path_factory):
    """A generator read partly by a judge, a text model and a control, on 16 samples."""
    with pytest.MonkeyPatch.context() as patch, StandIn() as server:
        patch.chdir(tmp_path_factory.mktemp("report"))
        for name, value in (server.environment | {"PROVISE_CACHE_DIR": "cache"}).items():
            patch.setenv(name, value)
        point = {"metric": "point_in_mask", "mask_path": "assets/mask.png"}
        records = [
            record(f"q{number}", answer=3 + number % 2, metadata={MARKUP: [MARKUP, number % 2]})
            for number in range(13)
        ]
        records += [
            record(ODD_ID, task=MARKUP, question=MARKUP, answer_type="count"),
            record("size", task="size", answer="B", choices=lettered(MARKUP, "the far one")),
            record("dot", task="grounding", answer=None, answer_type="point", evaluation=point),
        ]
        write_package("bench", records)
        options = {"judge": "openai:judge", "progress": False}
        server.respond = lambda call: verdict("B") if call.schema else None
        routes = {MARKUP: "counting"}
        provise.run("bench", "openai:gpt-image-2", out="drawn", routes=routes, **options)
        server.respond = lambda call: f"{MARKUP}\nAnswer: 4"
        provise.run("bench", "openai:vlm", answer="text", out="text", name=LONG, progress=False)
        provise.run("bench", "control:oracle", answer="text", out="oracle", progress=False)
        server.shutdown()
        return Path(provise.report("drawn", "text", "oracle", out="out", by=MARKUP)).resolve()


def test_the_gallery_filters_and_opens_a_sample(browser, report):
    with watched(browser, report) as page:
        page.get_by_role("link", name="Gallery").click()
        expect(page.locator("#count")).to_have_text("1–36 of 48")
        page.get_by_role("button", name="Next page").click()
        expect(page.locator(".card")).to_have_count(12)
        page.select_option("[name=model]", label="openai:gpt-image-2 (generator)")
        page.select_option("[name=task]", "counting")
        page.select_option("[name=outcome]", "incorrect")
        expect(page.locator(".card")).to_have_count(6)
        page.locator(".card").first.click()
        expect(page.locator("#sample h2")).to_contain_text("(q1)")
        assert sorted(page.locator("#sample .badge").all_inner_texts()) == [
            *("✓ Correct", "✓ Correct", "✕ Incorrect")
        ]
        expect(page.locator("#sample").get_by_alt_text("The drawing")).to_have_js_property(
            "complete", True
        )
        assert page.locator("#sample img").first.evaluate("image => image.naturalWidth") == 320
        page.go_back()
        expect(page.locator("#sample")).to_be_hidden()


def test_a_link_reaches_a_sample_and_text_stays_text(browser, report):
    with watched(browser, report, "#gallery?search=script") as page:
        page.locator(".card").first.click()
        link = page.get_by_title("A link to this sample").get_attribute("href")
    with watched(browser, report, link) as page:
        expect(page.locator("#sample h2")).to_have_text(MARKUP)
        expect(page.locator("#sample header")).to_contain_text(ODD_ID)
        expect(page.locator("#sample pre").filter(has_text="Answer: 4")).to_contain_text(MARKUP)
        assert page.locator(".planted").count() == 0


def test_it_works_by_keyboard_and_shows_evidence_reasons_and_overlays(browser, report):
    with watched(browser, report, "#gallery?page=2") as page:
        card = page.locator(".card[href*='sample=size']").first
        card.press("Enter")
        expect(page.locator("#sample")).to_contain_text("openai:judge, confidence 0.9: “A mark.”")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#sample header")).to_contain_text("grounding")
        expect(page.locator("#sample dt", has_text="Reason")).to_have_count(2)
        expect(
            page.locator("#sample .answer svg:has(.read.points):has(.truth.area)")
        ).to_have_count(1)
        page.keyboard.press("Escape")
        expect(card).to_be_focused()
        page.wait_for_url("**#gallery?page=2")


def test_every_view_fits_a_phone_in_the_dark(browser, report):
    with watched(browser, report, color_scheme="dark", **PHONE) as page:
        for view in ("Plots", "Gallery", "Protocols", "Leaderboard"):
            page.get_by_role("link", name=view, exact=True).click()
            expect(page.locator(f"#{view.lower()}-view")).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 21)")
        page.get_by_role("button", name="Switch between light and dark").click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(247, 247, 245)")


@pytest.mark.parametrize("served", [False, True], ids=["as a file", "served"])
def test_every_control_does_what_it_says(browser, report, served):
    files = [path for name in ("tables", "plots") for path in (report.parent / name).iterdir()]
    with opened(browser, report, served=served) as page:
        views = ("#leaderboard", "#plots", "#protocols", "#protocols?task=size")
        clicked = sum((click_everything(page, report, view) for view in views), Counter())
        assert (clicked["download"], set(clicked)) == (len(files), {"download", "link", "summary"})

        page.get_by_role("link", name="Gallery").click()
        for name, count in (
            ("Next", "37–48"),
            ("Previous", "1–36"),
            ("Last", "37–48"),
            ("First", "1–36"),
        ):
            page.get_by_role("button", name=f"{name} page").click()
            expect(page.locator("#count")).to_have_text(f"{count} of 48")
        filters = page.locator("#filters")
        filters.get_by_label("Search").fill("q1")
        filters.get_by_label("Model").select_option(label=f"{LONG} (text model)")
        filters.get_by_label("Task").select_option("counting")
        filters.get_by_label("Outcome").select_option("correct")
        expect(page.locator("#count")).to_have_text("1–2 of 2")

        sample = page.locator("#sample")
        page.locator(".card").first.click()
        for name, shown in (("Next", "q11"), ("Previous", "q1")):
            sample.get_by_role("button", name=f"{name} sample").click()
            expect(sample.get_by_title("A link to this sample")).to_have_text(shown)
        for answer in sample.locator(".answer").all():
            answer.get_by_text("Prompt", exact=True).click()
            expect(answer.locator(".prompt")).to_be_visible()
        expect(sample.locator(".chosen")).to_contain_text("Here tolerance is 0.")
        sample.get_by_role("link", name="counting").click()
        expect(page.locator(".protocol:visible h2")).to_have_text(["counting"])
        page.go_back()
        sample.get_by_title("A link to this sample").click()
        assert page.url.endswith("#gallery?sample=q1")
        expect(sample.get_by_role("status")).to_have_text("Link copied")
        page.mouse.click(2, 2)
        expect(page.locator("#count")).to_have_text("1–2 of 2")
        page.get_by_role("button", name="Switch between light and dark").click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 21)")


def test_opening_samples_leaves_no_dead_step_in_the_history(browser, report):
    with watched(browser, report, "#plots") as page:
        page.get_by_role("link", name="Gallery").click()
        for number in range(3):
            page.locator(".card").nth(number).click()
            page.keyboard.press("ArrowRight")
            page.get_by_role("button", name="Close").click()
            page.wait_for_url("**#gallery")
        page.go_back()
        expect(page.locator("#plots-view")).to_be_visible()


def test_a_score_opens_its_own_protocol_and_says_where_its_metric_passes(browser, report):
    with watched(browser, report) as page:
        row = page.get_by_label("Scores by task").get_by_role("row", name="grounding")
        row.locator("td.generator a").click()
        expect(page.locator(".protocol:visible h2")).to_have_text(["grounding"])
        expect(page.locator(".protocol:visible")).to_contain_text("1 if any point lies in the true")
        page.get_by_role("link", name="Show all protocols").click()
        expect(page.locator(".protocol:not(:visible)")).to_have_count(0)


def test_an_address_names_the_same_model_after_a_rebuild_or_says_that_it_is_gone(browser):
    worse, better = scored_run("a", {"counting": "+--"}), scored_run("b", {"counting": "+++"})
    with watched(browser, provise.report(worse), "#gallery") as page:
        page.locator("[name=model]").select_option(index=1)
        address = "#" + page.url.partition("#")[2]
    with watched(browser, provise.report(better, worse), address) as page:
        expect(page.locator(".card .who b")).to_have_text(["folder:a-replies"] * 3)
    with watched(browser, provise.report(better), address) as page:
        expect(page.locator("#count")).to_contain_text("This report has no model")


def test_a_phone_shows_whole_names_further_columns_and_the_model_that_was_tapped(browser, report):
    with watched(browser, report, **PHONE) as page:
        box = page.locator(".scrolling", has=page.get_by_label("Scores by task"))
        last = box.locator("thead th").last
        box.scroll_into_view_if_needed()
        expect(last).not_to_be_in_viewport()
        while box.get_by_role("button").inner_text() == "More columns →":
            before = last.bounding_box()["x"]
            box.get_by_role("button").tap()
            page.evaluate("new Promise(done => requestAnimationFrame(done))")
            assert last.bounding_box()["x"] < before
        expect(last).to_be_in_viewport(ratio=0.9)
        box.get_by_role("button", name="First columns").tap()
        expect(last).not_to_be_in_viewport()

        page.get_by_role("link", name="Plots").tap()
        label = page.locator(".label", has_text=LONG).first
        assert label.evaluate("label => label.scrollWidth <= label.clientWidth")

        page.get_by_role("link", name="Gallery").tap()
        page.locator(".card", has_text="control:oracle").first.tap()
        expect(page.locator("#sample .who").first).to_contain_text("control:oracle")
        expect(page.locator("#sample .who").first).to_be_in_viewport()
