"""A spreadsheet's last rows may sum up the others, and must not pass for images."""

import random
from pathlib import Path

import pytest

import provise
from provise import InputError
from tests.support.pictures import disc, save

SCORES, RATINGS = (1, 2, 3, 4, 5, 1, 2, 3, 4, 5), (4, 2, 3, 1, 3, 3, 4, 2, 4, 3)
ROWS = [f"{name}.png,{s},{r}" for name, s, r in zip("abcdefghij", SCORES, RATINGS, strict=True)]


def agree(*lines, header="image,score,human", tool="aghi-qa", **options):
    Path("t.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    return provise.agree(tool, "t.csv", score="score", human="human", **options)


@pytest.mark.parametrize(
    "last",
    [
        [",30,29"],
        ["Total:,30,29"],
        ["Mittelwert,3,2.9"],
        ["Stdev,1.49,0.99"],
        ["Stdev,1.4142135623731,0.943398113205660"],
        ["平均,3,2.9"],
        ["Summe,,29"],
        ["Min,1,1", "Max,5,4", "Median,3,3", "Count,10,10"],
        ["Median,3,3"],
        ["Höchstwert,5,4"],
        ["Anzahl,10,10"],
        ["Ø,3,2.9", "SD,1.5,1.0", "Max,5,4"],
    ],
    ids=str,
)
@pytest.mark.parametrize("tool", ["aghi-qa", "genspace"])
def test_a_row_of_totals_is_named(last, tool):
    with pytest.raises(InputError, match=r"t\.csv, line 12: .* Remove it"):
        agree(*ROWS, *last, tool=tool)


def test_a_sum_is_found_in_a_table_with_no_labels():
    with pytest.raises(InputError, match="line 12: its numbers are the sum"):
        agree(*(row.partition(",")[2] for row in ROWS), "30,29", header="score,human")


def test_totals_that_two_tables_share_are_not_joined():
    Path("r.csv").write_text("\n".join(["image,other,human", *ROWS, "Summe,30,29"]))
    with pytest.raises(InputError, match="line 12: its numbers are the sum"):
        agree(*ROWS, "Summe,30,29", header="image,score,other", ratings="r.csv")


@pytest.mark.parametrize("last", [",30,29", "Total:,30,29", "Mittelwert,3,2.9"])
def test_a_fit_names_the_row_too(last):
    for row in ROWS:
        save(row.partition(",")[0], disc(side=16))
    Path("t.csv").write_text("\n".join(["image,score,mos_quality", *ROWS, last]))
    with pytest.raises(InputError, match=r"t\.csv, line 12: "):
        provise.fit("aghi-qa", "t.csv", out="scorer.yaml")


def test_an_image_that_happens_to_be_average_is_kept():
    assert agree(*ROWS)["plcc"] == pytest.approx(-0.225, abs=0.001)
    assert agree(*ROWS, "k.png,3,2.9")["n"] == 11
    assert (
        agree(*(f"{name},100,100" for name in "abcde"), "Another:,100,100", tool="genspace")["n"]
        == 6
    )


def test_ordinary_ratings_are_never_taken_for_totals():
    rng = random.Random(0)
    for _ in range(60):
        name = rng.choice(["{}", "img_{}.png", "Sample {}"]).format
        lines = [f"{name(n)},{rng.randint(0, 2) * 50},{rng.choice((0, 100))}" for n in range(8)]
        assert agree(*lines, tool="genspace")["n"] == 8


@pytest.mark.parametrize("code", [-999, -99, -1, 99, 9999, 888])
def test_a_code_for_a_missing_rating_is_refused(code):
    with pytest.raises(InputError, match=f"line 4: `human` is {code}"):
        agree(*ROWS[:2], f"k.png,3,{code}", *ROWS[2:])


def test_the_ends_of_a_real_scale_are_no_codes():
    for ratings in ((-1, 0, 1, 1, 0), (99, 40, 75, 12, 100), (-2.5, -1, 0.3, 4, 2)):
        assert agree(*(f"{n}.png,{n},{rating}" for n, rating in enumerate(ratings)))["n"] == 5
