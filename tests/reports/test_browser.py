import re
from collections import Counter
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import ImageDraw
from playwright.sync_api import expect

import provise
from tests.support.browser import chromium, watched
from tests.support.packages import lettered, record, write_package
from tests.support.report_pages import click_everything, followed, opened
from tests.support.reviewing import ask, serving
from tests.support.scored import scored_run
from tests.support.servers import StandIn, verdict

pytestmark = pytest.mark.slow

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


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Eight questions whose truth is 3, answered in four ways. `sent` has a system's prompts."""
    sent, asked = [], Counter()

    def dots(image, count):
        image = image.copy()
        for number in range(count):
            ImageDraw.Draw(image).circle((60 + 60 * number, 120), 8, fill="#00FF00")
        return image

    def draws(prompt, images):
        """Right on q0 to q4, wrong on q5 and q6, and nothing on q7."""
        return dots(images[0], [3, 3, 3, 3, 3, 2, 2, 0][_number(prompt)])

    def writes(prompt, images):
        """Right on q4 and q5. On q0 and q1, right in the first of two repeats only."""
        asked[number := _number(prompt)] += 1
        return f"Answer: {3 if number in (4, 5) or (number < 2 and asked[number] == 1) else 7}"

    def retries(prompt, images):
        sent.append(prompt)
        is_first = sum(_number(each) == _number(prompt) for each in sent) == 1
        return dots(images[0], 0 if is_first and _number(prompt) == 2 else 3)

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("study"))
        patch.setenv("PROVISE_CACHE_DIR", "cache")
        things = ["red ducks", "red cups", "grey ducks", *["blocks"] * 5]
        records = [
            record(f"q{n}", question=f"How many {own} are there? (q{n})")
            for n, own in enumerate(things)
        ]
        run = partial(provise.run, write_package("bench", records), progress=False)
        runs = [
            run(draws, name="Painter"),
            run(writes, name="Writer", answer="text", repeats=2),
            run(retries, name="Retrier", rounds=2),
        ]
        with serving("bench", answer=True, out="ada") as server:
            for number in range(8):
                ask(server.url, f"cards/{number}", {"drawn": 3})
        return SimpleNamespace(page=provise.report(*runs, "ada", out="out").resolve(), sent=sent)


def _number(prompt):
    return int(re.search(r"\(q(\d)\)", prompt)[1])


def section(page, title):
    heading = page.get_by_role("heading", name=title, exact=True)
    return page.locator("section:visible, .overview article", has=heading)


def choose(page, model):
    page.locator("[name=model]").select_option(label=model)


def test_the_report_opens_on_who_is_best_how_surely_where_each_fails_and_what_to_doubt(
    browser, study
):
    with watched(browser, study.page, viewport={"width": 1280, "height": 800}) as page:
        for title, words in {
            "Who is best?": "Painter has the highest score, 62.5 of 100. Next is Writer, with 37.5",
            "How sure is that?": "Painter leads Writer by 25.0 points, which could be chance",
            "Where does each fail?": "Painter gets 3 of 8 wrong (1 with no readable answer).",
            "Can the scores be trusted?": "Nobody has checked that the parser reads the drawings",
        }.items():
            expect(section(page, title)).to_contain_text(words, use_inner_text=True)
            expect(section(page, title)).to_be_in_viewport(ratio=1)
        assert page.locator("section:not(:has(> .title + .finding))").count() == 0
        page.get_by_role("link", name="Caveats and credits").click()
        expect(section(page, "Caveats and credits")).to_be_in_viewport()
        expect(section(page, "Caveats and credits")).to_contain_text("Show, Don't Tell")


def test_every_number_leads_to_its_samples(browser, report):
    with watched(browser, report) as page:
        unlinked = page.locator("#leaderboard-view td:not(.name, :has(a))").all_text_contents()
        assert [text for text in unlinked if re.search(r"\d", text)] == []
        counts = followed(page.locator("#leaderboard-view"))
        lines = page.get_by_label("Showing and telling", exact=True).locator("tbody tr")
        links = lines.locator("td:nth-child(n+4) a").evaluate_all(
            "all => all.map(a => [a.getAttribute('href'), a.textContent])"
        )
        assert len({number for _, number in links}) > 2
        for href, number in links:
            assert counts[href].endswith(f" of {number}" if int(number) else "these filters.")


def test_showing_and_telling_is_explained_and_leads_to_its_samples(browser, study):
    with watched(browser, study.page) as page:
        own = section(page, "Showing and telling")
        expect(own).to_contain_text("Showing is answering by drawing on the image, as Painter does")
        expect(own.locator(".finding")).to_contain_text("1 sample written right, drawn wrong")
        own.get_by_role("link", name="4 samples drawn right, written wrong").click()
        expect(page.locator("#only")).to_contain_text("drawn right, written wrong")
        expect(page.locator(".card .question")).to_contain_text([f"(q{n})" for n in range(4)])
        page.locator(".card").last.click()
        expect(page.locator("#sample .who b").nth(1)).to_have_text("Writer")


def test_stepping_through_wrong_answers_shows_the_wrong_repeat_and_its_link_keeps_all(
    browser, study
):
    permitted = {"permissions": ["clipboard-read", "clipboard-write"]}
    with watched(browser, study.page, "#gallery?outcome=incorrect", **permitted) as page:
        choose(page, "Writer (text model)")
        page.locator(".card").first.click()
        for key, name, repeat in (("Right", "q1", 2), ("Right", "q2", 1), ("Left", "q1", 2)):
            page.keyboard.press(f"Arrow{key}")
            expect(page.get_by_title("A link to this sample")).to_have_text(name)
            expect(page.locator(".chosen .row")).to_contain_text(f"repeat {repeat}✕ Incorrect")
        page.get_by_title("A link to this sample").click()
        expect(page.locator("#copied")).to_have_text("Link copied")
        copied = page.evaluate("navigator.clipboard.readText()")
    with watched(browser, study.page, "#" + copied.partition("#")[2]) as page:
        expect(page.locator(".chosen .row")).to_contain_text("repeat 2✕ Incorrect")
        expect(page.locator("#count")).to_have_text("1–10 of 10, from 6 samples")


def test_the_wrong_answers_of_a_plot_are_one_filter(browser, study):
    with watched(browser, study.page, "#plots") as page:
        page.get_by_role("link", name="3 wrong", exact=True).click()
        expect(page.locator(".card .badge")).to_have_text(["✕ Incorrect"] * 2 + ["? No answer"])
        expect(page.locator("[name=outcome]")).to_have_value("wrong")


@pytest.mark.parametrize("size", [{}, PHONE], ids=["desktop", "phone"])
def test_each_round_is_large_with_its_own_prompt_and_feedback(browser, study, size):
    with watched(browser, study.page, "#gallery", **size) as page:
        page.locator("[name=outcome]").select_option(label="Took more than one round")
        page.locator(".card").click()
        attempts = page.locator(".attempt")
        sent = [prompt for prompt in study.sent if "(q2)" in prompt]
        assert (attempts.locator(".prompt").all_text_contents(), len(set(sent))) == (sent, 2)
        expect(attempts.last.locator("dt", has_text="Feedback")).to_be_visible()
        assert all(image.bounding_box()["width"] > 290 for image in attempts.locator("img").all())


def test_protocols_show_a_prompt_as_it_was_sent(browser, study):
    with watched(browser, study.page, "#protocols") as page:
        assert page.locator(".protocol .prompt").first.text_content() == study.sent[0]
        assert not re.search("{[{%]", page.locator("#protocols-view").inner_text())


def test_a_prompt_stays_open_the_theme_is_kept_and_search_takes_words_in_any_order(browser, study):
    with watched(browser, study.page, "#gallery") as page:
        page.get_by_label("Search").fill("ducks RED")
        expect(page.locator(".card .question")).to_contain_text(["red ducks"] * 5)
        expect(page.locator(".card")).to_have_count(5)
        page.get_by_label("Search").fill("")
        page.locator(".card", has_text="Painter").first.click()
        page.locator(".chosen summary").click()
        page.keyboard.press("ArrowRight")
        prompt = page.locator(".chosen .prompt")
        expect(prompt).to_contain_text("(q1)")
        expect(prompt).to_be_visible()
        assert prompt.evaluate("text => text.scrollHeight <= text.clientHeight")
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Switch between light and dark").click()
        page.reload()
        expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 21)")


def test_a_person_is_shown_as_a_person_and_is_not_ranked_among_models(browser, study):
    with watched(browser, study.page) as page:
        line = page.get_by_label("Leaderboard", exact=True).get_by_role("row", name="human:ada")
        expect(line.locator(".who small")).to_have_text("person")
        expect(line.locator(".rank")).to_be_empty()
        expect(section(page, "Who is best?")).to_contain_text("A person, human:ada, scores 100.0")


def test_more_columns_stops_at_the_edge_of_a_column(browser, report):
    with watched(browser, report, **PHONE) as page:
        for box in page.locator(".scrolling:has(.more:visible)").all():
            while box.get_by_role("button").inner_text() == "More columns →":
                box.get_by_role("button").tap()
                edge, *starts = box.locator("thead th").evaluate_all(
                    """async all => {
                      await new Promise(requestAnimationFrame);
                      return all.map((th, n) => th.getBoundingClientRect()[n ? "left" : "right"]);
                    }"""
                )
                assert min(abs(start - edge) for start in starts[1:]) < 2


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
    """Tables and plots are saved in one way, so a served page needs to try only its plots."""
    folders = ("plots",) if served else ("tables", "plots")
    files = [path for name in folders for path in (report.parent / name).iterdir()]
    with opened(browser, report, served=served) as page:
        views = ("#leaderboard", "#plots", "#protocols", "#protocols?task=size")[served:]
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
        assert "sample=q1" in page.url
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


def test_a_score_leads_to_its_samples_and_on_to_its_protocol_and_metric(browser, report):
    with watched(browser, report) as page:
        row = page.get_by_label("By task", exact=True).get_by_role("row", name="grounding")
        row.locator("td.generator a").click()
        page.get_by_role("link", name="(dot)").click()
        page.locator("#sample .chosen").get_by_role("link", name="grounding").click()
        expect(page.locator(".protocol:visible h2")).to_have_text(["grounding"])
        expect(page.locator(".protocol:visible")).to_contain_text("in the true region")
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
        box = page.locator(".scrolling", has=page.get_by_label("By task", exact=True))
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
