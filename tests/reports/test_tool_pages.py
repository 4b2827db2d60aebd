import csv
import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import provise
from provise.core.paths import file_stem
from tests.support.browser import chromium, watched
from tests.support.packages import cli, counting_package, scene
from tests.support.pictures import JUDGE, blank, disc, lay_out, person, save, write_rows
from tests.support.rendering import obeyed
from tests.support.report_files import words_of
from tests.support.report_pages import click_everything, opened
from tests.support.servers import verdict

HOSTILE = '=1+1 <img src=x onerror="alert(1)">'


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def two_sets():
    """Two runs whose images have the same ids."""
    save("one/a.png", disc())
    save("one/b.png", blank())
    row = {"id": "a.png", "image": str(save("two.png", disc(0.8, 0.1, y=0.3))), "model": HOSTILE}
    return provise.verify("vtl", "one"), provise.verify("vtl", write_rows("t.jsonl", [row]))


@pytest.mark.slow
def test_a_dot_on_the_map_opens_its_image_with_its_mask_and_centroid(browser):
    with watched(browser, provise.report(*two_sets(), out="report"), "#plots") as page:
        assert page.locator(".maps figcaption b").all_inner_texts() == ["one", HOSTILE]
        dot = page.locator(".maps circle").nth(1)
        assert (float(dot.get_attribute("cx")), float(dot.get_attribute("cy"))) == pytest.approx(
            (80, 3.1), abs=0.3
        )
        dot.click()
        page.wait_for_selector("#sample[open]")
        for shape, width in (("area", 0.2), ("points", 0.03)):
            box = page.locator(f"#sample path.found.{shape}:not(.halo)").evaluate(
                "path => { const b = path.getBBox(); return [b.x, b.y, b.width, b.height]; }"
            )
            x, y, across, down = (edge / 256 for edge in box)
            assert (x + across / 2, y + down / 2, across) == pytest.approx(
                (0.8, 0.3, width), abs=0.02
            )
        assert "B3" in page.locator("#sample .answer").inner_text()
        page.keyboard.press("Escape")
        expect(page.locator("#plots-view")).to_be_visible()


@pytest.mark.parametrize("served", [False, True])
@pytest.mark.slow
def test_dots_that_coincide_can_each_be_opened_and_the_maps_saved(browser, served):
    for name in "abc":
        save(f"one/{name}.png", disc(0.5, 0.45))
    report = provise.report(provise.verify("vtl", "one"), out="report")
    with opened(browser, report, "#plots", served=served) as page:
        for name in "abc":
            page.locator(".maps circle").last.click()
            page.locator("#choice").get_by_role("link", name=f"{name}.png").click()
            expect(page.locator("#sample h2")).to_have_text(f"{name}.png")
            expect(page.locator("#sample dt:text('verdict')")).to_have_count(1)
            page.locator("#sample").get_by_role("button", name="Close").click()
        page.locator(".maps circle").last.click()
        page.locator("#choice").get_by_role("button", name="Close").click()
        assert click_everything(page, report, "#plots") == {"download": 2}
        assert click_everything(page, report, "#leaderboard") == {"download": 7, "link": 3}
        expect(page.locator("#leaderboard-view")).to_contain_text(
            "void r_v: the share of the frame"
        )


@pytest.mark.slow
def test_generators_that_were_verified_apart_are_shown_by_their_names(browser):
    for number, maker in enumerate(("sdxl", "flux", "third")):
        save(f"{maker}/images/a.png", disc(0.3 + number / 10))
    runs = [provise.verify("vtl", "sdxl/images"), provise.verify("vtl", "flux/images/a.png")]
    done = cli("verify", "vtl", "third/images", "--name", "My model", "--out", "named")
    assert "My model" in done.out
    names = ["sdxl", "flux", "My model"]
    with watched(browser, provise.report(*runs, "named", out="report"), "#plots") as page:
        assert page.locator(".maps figcaption b").all_inner_texts() == names
        for tab in ("Leaderboard", "Gallery"):
            page.locator(f"nav a[href^='#{tab.lower()}']").click()
            for name in names:
                expect(page.locator(f"#{tab.lower()}-view")).to_contain_text(name)
            assert "images:images" not in page.locator(f"#{tab.lower()}-view").inner_text()


@pytest.mark.slow
def test_vtls_tabs_say_first_what_is_measured_and_have_keys(browser):
    with watched(browser, provise.report(*two_sets(), out="report")) as page:
        text = page.locator("#leaderboard-view").inner_text()
        assert text.index("even emptiness") < text.index("B0 is centred") < text.index("licence")
        page.locator("nav a[href^='#plots']").click()
        expect(page.locator("#plots-view .lead")).to_contain_text("VTL measures where")
        expect(page.locator("#plots-view .key")).to_contain_text("B3 far off centre")
        page.locator(".maps circle").first.click()
        expect(page.locator("#sample dt:text('outline') + dd")).to_contain_text("the subject")
        expect(page.locator("#sample dt:text('verdict') + dd")).to_contain_text("radial collapse")


def test_a_tools_csv_holds_numbers_and_a_display_name_reaches_its_tables():
    drawn = save("drawn.png", disc(0.2, 0.1))
    Path("replies").mkdir()
    provise.export("vtl,per_task=1", out="asked")
    for line in Path("asked/requests.jsonl").read_text().splitlines():
        shutil.copy(drawn, Path("replies", json.loads(line)["save_as"]))
    run = provise.run("vtl,per_task=1", "folder:replies", name="Mine", progress=False)
    provise.report(run, out="report")
    tables = {}
    for name in ("habits", "values", "pushes"):
        with Path(f"report/tables/vtl-{name}.csv").open(encoding="utf-8") as file:
            rows = [list(row.items()) for row in csv.DictReader(file)]
        tables[name] = [{key: float(cell or "nan") for key, cell in row[1:]} for row in rows]
        assert rows[0][0] in (("generator", "Mine"), ("push", "centre"))
    assert tables["values"][0]["Δx"] == pytest.approx(-0.3, abs=0.002)
    ends = [tables["habits"][0][f"collapse rate {end} (%)"] / 100 for end in ("low", "high")]
    assert ends == pytest.approx(run.summary["collapse_rate_interval"], abs=0.005)
    assert Path(f"report/plots/vtl-maps-{file_stem('Mine')}.svg").read_text().count("<circle") == 10


def test_a_tools_tables_stand_in_for_a_leaderboard_and_are_exported_as_text():
    page = provise.report(*two_sets(), out="report").read_text()
    assert ("Habits of composition" in page, 'aria-label="Leaderboard"' in page) == (True, False)
    assert re.search(
        r"” is highest for [^,]+, at .+?, and lowest for", words_of(Path("report/index.html"))
    )
    with Path("report/tables/vtl-images.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["generator"] for row in rows] == ["one", "one", f"'{HOSTILE}"]
    assert (rows[0]["signatures"], rows[1]["delta_x"]) == ("hard_collapse", "")
    assert "2025 VTL kernel" in Path("report/tables/vtl-habits.tex").read_text()


@pytest.mark.slow
def test_every_kind_of_run_shares_one_report(browser, server):
    case = obeyed("t2i/18")
    lay_out("set", "t2i/18", case)
    lay_out("set", "t2i/18", case._replace(scene=case.scene.model_copy(update={"objects": ()})), 1)
    server.respond = lambda call: verdict(person())
    runs = (
        provise.verify("aghi-qa", save("p.png", scene()), judge=JUDGE),
        provise.verify("genspace", "set"),
        provise.run(counting_package(size=1), "control:oracle"),
    )
    with watched(browser, provise.report(*runs, out="report")) as page:
        assert page.locator("#leaderboard-view h1").all_inner_texts() == [
            "genspace",
            "tiny",
            "GenSpace",
            "AGHI-QA",
        ]
        assert "50% no answer" in page.locator("td.overall").first.inner_text()
        page.get_by_label("Cost and latency", exact=True).nth(1).locator("td a").first.click()
        page.wait_for_selector(".card")
        assert "control:oracle" in page.locator(".card").inner_text()
    provise.report(runs[2], out="report")
    assert not list(Path("report/tables").glob("genspace-*"))
