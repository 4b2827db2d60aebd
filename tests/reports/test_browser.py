from pathlib import Path

import pytest
from playwright.sync_api import expect

import provise
from tests.support.browser import chromium, watched
from tests.support.packages import lettered, record, write_package
from tests.support.servers import StandIn, verdict

MARKUP = '</script><img src=x class=planted onerror="console.log(1)"><b class=planted>'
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
        records = [record(f"q{number}", answer=3 + number % 2) for number in range(13)]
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
        provise.run("bench", "openai:vlm", answer="text", out="text", progress=False)
        provise.run("bench", "control:oracle", answer="text", out="oracle", progress=False)
        server.shutdown()
        return Path(provise.report("drawn", "text", "oracle", out="out")).resolve()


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
        expect(page.locator("dialog h2")).to_contain_text("(q1)")
        assert sorted(page.locator("dialog .badge").all_inner_texts()) == [
            *("✓ Correct", "✓ Correct", "✕ Incorrect")
        ]
        expect(page.locator("dialog").get_by_alt_text("The drawing")).to_have_js_property(
            "complete", True
        )
        assert page.locator("dialog img").first.evaluate("image => image.naturalWidth") == 320
        page.go_back()
        expect(page.locator("dialog")).to_be_hidden()


def test_a_link_reaches_a_sample_and_text_stays_text(browser, report):
    with watched(browser, report, "#gallery?search=script") as page:
        page.locator(".card").first.click()
        link = page.get_by_title("A link to this sample").get_attribute("href")
    with watched(browser, report, link) as page:
        expect(page.locator("dialog h2")).to_have_text(MARKUP)
        expect(page.locator("dialog header")).to_contain_text(ODD_ID)
        expect(page.locator("dialog pre").filter(has_text="Answer: 4")).to_contain_text(MARKUP)
        assert page.locator(".planted").count() == 0


def test_it_works_by_keyboard_and_shows_evidence_reasons_and_overlays(browser, report):
    with watched(browser, report, "#gallery?page=2") as page:
        card = page.locator(".card[href*='sample=size']").first
        card.press("Enter")
        expect(page.locator("dialog")).to_contain_text("openai:judge, confidence 0.9: “A mark.”")
        page.keyboard.press("ArrowRight")
        expect(page.locator("dialog header")).to_contain_text("grounding")
        expect(page.locator("dialog dt", has_text="Reason")).to_have_count(2)
        expect(page.locator("dialog .answer svg:has(.read.points):has(.truth.area)")).to_have_count(
            1
        )
        page.keyboard.press("Escape")
        expect(card).to_be_focused()
        page.wait_for_url("**#gallery?page=2")


def test_every_view_fits_a_phone_in_the_dark(browser, report):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    with watched(browser, report, **phone) as page:
        for view in ("Plots", "Gallery", "Protocols", "Leaderboard"):
            page.get_by_role("link", name=view, exact=True).click()
            expect(page.locator(f"#{view.lower()}-view")).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 21)")
        page.get_by_role("button", name="Switch between light and dark").click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(247, 247, 245)")
