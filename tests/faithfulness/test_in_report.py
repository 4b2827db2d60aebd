import csv

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import provise
from provise.vision import drawing
from tests.support.browser import chromium, watched
from tests.support.packages import record, scene, write_package

BOX = [0.6, 0.5, 0.9, 0.9]
DOTS = {"true": [(0.75, 0.7)], "lucky": [(0.2, 0.2)], "extra": [(0.75, 0.7), (0.2, 0.2)]}


def draw(prompt, images):
    """With bars at the sides, so that the drawing's frame is not the source's."""
    image = scene()
    for place in next(dots for name, dots in DOTS.items() if f"({name})" in prompt):
        drawing.fill(image, drawing.circle(image, np.array(place), 0.025), "#00FF00")
    return cv2.copyMakeBorder(image, 0, 0, 40, 40, cv2.BORDER_CONSTANT)


@pytest.mark.slow
def test_the_report_counts_luck_and_lays_the_truth_over_the_drawing():
    records = [record(n, answer=1, evaluation={"geometry": {"instances": [BOX]}}) for n in DOTS]
    report = provise.report(provise.run(write_package("bench", records), draw), by="faithful")

    def table(name):
        return list(csv.DictReader((report.parent / "tables" / name).read_text().splitlines()))

    (line,) = table("faithful.csv")
    counts = ("checked", "right by luck", "misplaced marks", "extra marks")
    assert [line[name] for name in counts] == ["3", "1", "1", "1"]
    assert float(line["faithful_score"]) == pytest.approx(100 / 3, abs=0.01)
    scores = {row["name"]: float(row["score"]) for row in table("by-faithful.csv")}
    assert scores == {"true": 100, "false": 50}
    with chromium() as browser, watched(browser, report) as page:
        page.get_by_text("is right by luck in").get_by_role("link").first.click()
        card = page.locator("a.card")
        expect(card).to_have_count(1)
        expect(card).to_contain_text("Misplaced marks")
        box = card.locator("path.truth:not(.halo)").evaluate(
            "path => { const {x, width} = path.getBBox(); return [x, width]; }"
        )
        assert box == pytest.approx([40 + 0.6 * 320, 0.3 * 320], abs=3)
