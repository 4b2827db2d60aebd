import json
from pathlib import Path

import pyarrow
import pytest
from pyarrow import parquet
from scipy.stats import pearsonr

import provise
from provise import InputError


def write(name, rows):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def joined(ours, theirs, column="image", **options):
    """The nth id of each list has the same category, so a right join agrees wholly."""
    write("run/scores.jsonl", [{"id": id, "score": n % 3 * 50} for n, id in enumerate(ours)])
    write("r.jsonl", [{column: id, "score": n % 3 * 50} for n, id in enumerate(theirs)][::-1])
    options = {"score": "score", "human": "score", "ratings": "r.jsonl"} | options
    return provise.agree("genspace", "run", **options)


@pytest.mark.parametrize(
    ("ours", "theirs", "warned"),
    [
        ([7, 8.0, "9"], ["7", "8", 9], False),
        (["a/1.png", "b/1.png", "é.png"], ["a\\1.png", "./b/1.png", "e\u0301.png"], False),
        (["a/1.png", "a/2.png", "a/v1.5.JPG"], ["1.png", 2, "v1.5"], True),
        (["a/1.png", "b/1.png", "2"], ["/data/a/1.png", "/data/b/1.png", "/data/2.png"], True),
    ],
)
def test_ids_match_however_they_are_written(ours, theirs, warned):
    result = joined(ours, theirs)
    assert (result["agreement"], result["n"]) == (100, 3)
    assert result["columns"] == {"id": "id", "ratings_id": "image", "by": None}
    assert ["matched by the ends" in warning for warning in result["warnings"]] == [True] * warned


def test_unmatched_rows_are_counted_and_named():
    result = joined(["x", "sdxl/1.png", "2.png"], ["x", "dalle/1.png", "2.jpg", "y"])
    assert (result["n"], result["unmatched"]) == (1, {"table": 2, "ratings": 3})
    assert "'2.png', 'sdxl/1.png'" in result["warnings"][0]
    assert "3 of the 4 rows of r.jsonl" in result["warnings"][1]


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        ([7, "7"], [7], "line 2: `id` is '7', as in .*line 1"),
        ([7, None], [7], "line 2: `id` is empty"),
        (["a/1.png", "b/1.png"], ["1.png"], "'1.png' may mean 'a/1.png' or 'b/1.png'"),
        (["a/1.png"], ["1.png", "1"], "'a/1.png' may mean '1' or '1.png'"),
        (["a"], ["b"], r"no `id` of .*\('a'\) matches a `image` of r.jsonl \('b'\)"),
    ],
)
def test_ids_that_cannot_be_joined(ours, theirs, words):
    with pytest.raises(InputError, match=words):
        joined(ours, theirs)


def test_an_id_that_repeats_among_the_ratings_is_one_image():
    result = joined([7, 8], [7, 7, 8])
    assert (result["n"], "3 rows of r.jsonl name 2 images" in result["warnings"][0]) == (2, True)


def test_an_unusual_id_column_must_be_named():
    assert joined("ab", "ab", "sample", id="sample")["n"] == 2
    with pytest.raises(InputError, match=r"no column of ids to join by\. Name it with --id"):
        joined("ab", "ab", "sample")
    with pytest.raises(InputError, match="unknown column 'smaple'"):
        joined("ab", "ab", id="smaple")


def test_a_folder_must_be_a_run():
    with pytest.raises(InputError, match=r"holds no scores\.jsonl"):
        provise.agree("genspace", ".", score="a", human="b")


def test_one_table_is_checked_for_repeats_and_for_agreeing_with_itself():
    write("t.jsonl", [{"id": 1, "a": 0}] * 2)
    result = provise.agree("genspace", "t.jsonl", score="a", human="a")
    first, second = result["warnings"]
    assert (result["n"], "different raters" in first, "with itself" in second) == (1, True, True)
    write("t.jsonl", [{"id": 1, "a": score, "h": 0} for score in (0, 100)])
    with pytest.raises(InputError, match=r"line 1: this image has several values of `a`"):
        provise.agree("genspace", "t.jsonl", score="a", human="h")
    write("t.jsonl", [{"id": 1, "a": 0, "h": 0, "model": model} for model in "ab"])
    assert provise.agree("genspace", "t.jsonl", score="a", human="h")["n"] == 2


@pytest.mark.parametrize("form", ["rows", "numbered rows", "lists", "text", "brackets"])
def test_several_raters_count_as_one_image_and_give_a_ceiling(form):
    votes = {"a": [1, 3], "b": [2, 1, 1], "c": [4, 5], "d": [3]}
    rows = [{"image": k, "rater": n, "h": h} for k in votes for n, h in enumerate(votes[k])]
    listed = {"lists": list, "text": lambda own: ";".join(map(str, own)), "brackets": str}
    if form in listed:
        rows = [{"image": name, "h": listed[form](own)} for name, own in votes.items()]
    elif form == "numbered rows":
        rows = [row | {"id": number} for number, row in enumerate(rows)]
    write("r.jsonl", rows)
    write("t.jsonl", [{"image": name, "s": sum(own) / len(own)} for name, own in votes.items()])
    result = provise.agree("aghi-qa", "t.jsonl", score="s", human="h", ratings="r.jsonl")
    assert (result["n"], result["plcc"], result["raters"]["n"]) == (4, pytest.approx(1), 3)
    ceiling = pearsonr([1, 3, 2, 1, 1, 4, 5], [3, 1, 1, 1.5, 1.5, 5, 4]).statistic
    assert result["raters"]["plcc"] == pytest.approx(ceiling)


def test_a_rater_may_rate_an_image_only_once():
    write("t.jsonl", [{"id": 1, "rater": "x", "s": 0, "h": h} for h in (0, 100)])
    with pytest.raises(InputError, match="'x' rates this image 2 times"):
        provise.agree("genspace", "t.jsonl", score="s", human="h")


def test_json_keyed_by_id_joins_a_parquet_file_of_images():
    Path("s.json").write_text(json.dumps({"b": {"s": 100}, "a": {"s": 0}, "c": {"failed": True}}))
    images = [{"bytes": b"\x89PNG", "path": f"{name}.png"} for name in "abc"]
    parquet.write_table(pyarrow.table({"image": images, "h": [0, 100, 0]}), "r.parquet")
    result = provise.agree("genspace", "s.json", score="s", human="h", ratings="r.parquet")
    assert (result["agreement"], result["n"], result["missing"]) == (100, 2, 1)


def test_row_numbers_are_not_taken_for_file_names_when_the_names_are_there():
    order = [3, 0, 4, 1, 2]
    Path("s.csv").write_text("id,image,s\n" + "".join(f"{n}.png,{n}.png,{n}\n" for n in range(5)))
    rated = "id,image,h\n" + "".join(f"{row},{n}.png,{n}\n" for row, n in enumerate(order))
    Path("h.csv").write_text(rated)
    options = {"score": "s", "human": "h", "ratings": "h.csv"}
    assert provise.agree("aghi-qa", "s.csv", **options)["srcc"] == pytest.approx(1)
    Path("s.csv").write_text("id,image,s\n" + "".join(f"{n},{n}.png,{n}\n" for n in range(5)))
    with pytest.raises(provise.InputError, match=r"`id` and `image` pair the rows.*--id"):
        provise.agree("aghi-qa", "s.csv", **options)
