import os
import shutil
from pathlib import Path

import pytest

import provise
from tests.support.packages import cli
from tests.support.pictures import blank, disc, lay_out, save
from tests.support.rendering import obeyed


def ids(*inputs, **options):
    return [entry["id"] for entry in provise.verify("vtl", *inputs, **options).images]


def test_a_folder_is_read_at_any_depth_without_hidden_files_or_earlier_runs():
    for name in ("b.png", "a/z.JPG", "a/.hidden.png", ".git/x.png"):
        save(Path("in", name).with_suffix(".png"), disc()).rename(Path("in", name))
    Path("in/notes.txt").write_text("not an image")
    Path("in/a/up").symlink_to("..")
    assert ids("in", out="in/run") == ["b.png", "a/z.JPG"]
    provise.report("in/run", out="in/report")
    assert ids("in", out="in/run") == ["b.png", "a/z.JPG"]


def test_files_of_one_name_stay_apart():
    assert ids(save("a/0.png", disc()), save("b/0.png", disc(0.3))) == ["a/0.png", "b/0.png"]
    with pytest.raises(provise.InputError, match="given twice"):
        ids("a/0.png", "a/../a/0.png")


def test_a_name_that_is_not_utf_8_is_kept():
    save(os.fsdecode(b"in/caf\xe9.png"), disc())
    assert ids("in") == ["caf\\xe9.png"]


def test_a_table_names_images_and_their_generators():
    save("pictures/a.png", disc())
    save("pictures/sub/b.png", disc(0.2, 0.1))
    Path("t.csv").write_text("File Name;Model\na.png;one\nsub\\b.png;two\n")
    run = provise.verify("vtl", "t.csv", images="pictures")
    assert {e["generator"]: e["basin"] for e in run.images} == {"one": "B0", "two": "B3"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("image\na.png\nb.png\n", "line 3: there is no file 'b.png'"),
        ("image\na.png\na.png\n", "line 3: 'a.png' is also at .*line 2"),
        ("picture,prompt\na.png,x\n", "line 2: it names no image"),
        ("image,prompt\n", "holds no image"),
    ],
)
def test_a_bad_table_is_refused_by_its_row(text, words):
    save("a.png", disc())
    Path("t.csv").write_text(text)
    with pytest.raises(provise.InputError, match=words):
        ids("t.csv")


def test_a_damaged_image_is_an_error_until_it_is_mended():
    save("in/a.png", disc())
    Path("in/b.png").write_bytes(Path("in/a.png").read_bytes()[:200])
    done = cli("verify", "vtl", "in", "--out", "run", "--json")
    assert (done.status, done.json["measured"], "b.png" in done.err) == (3, 1, True)
    save("in/b.png", disc())
    assert cli("verify", "vtl", "in", "--out", "run", "--json").json["measured"] == 2


def test_other_images_never_overwrite_a_run_which_needs_no_input_once_made():
    for folder in ("one/out", "two/out"):
        save(f"{folder}/0.png", disc())
    first = provise.verify("vtl", "one/out")
    assert provise.verify("vtl", "two/out").path != first.path
    with pytest.raises(provise.InputError, match="another --out"):
        provise.verify("vtl", "two/out", out=first)
    shutil.rmtree("one")
    assert provise.rescore(shutil.move(first, "moved"), out="again").summary["measured"] == 1


def test_limit_counts_for_each_generator():
    for name in ("a/0", "a/1", "b/0", "b/1"):
        save(f"{name}.png", disc())
    assert ids("a", "b", limit=1) == ["a/0.png", "b/0.png"]


@pytest.mark.parametrize(("name", "words"), [("empty", "holds no image"), ("gone", "not exist")])
def test_nothing_to_verify_is_bad_input(name, words):
    Path("empty").mkdir()
    done = cli("verify", "vtl", name)
    assert (done.status, words in done.err) == (2, True)


def test_no_image_is_passed_over_in_silence():
    save("in/theirs/a.png", disc()).with_suffix(".txt").write_bytes(b"caf\xe9")
    Path("in/theirs/run.json").write_text('{"seed": 1}')
    Path("in/b.avif").write_bytes(b"\0\0\0 ftypavif")
    run = provise.verify("vtl", "in")
    assert {e["id"]: e["outcome"] for e in run.images} == {
        "b.avif": "error",
        "theirs/a.png": "unscored",
    }
    assert ids("in/theirs") == ["a.png"]
    provise.report(run, out="report")
    assert "1 with no result: an error" in Path("report/tables/vtl-habits.md").read_text()


@pytest.mark.parametrize("suffix", [".txt", ".TXT", ".Txt"])
def test_a_prompt_is_read_whatever_the_case_of_its_suffix(suffix):
    save("set/x.1.png", disc())
    Path(f"set/x.1{suffix}").write_text("a disc\n")
    assert provise.verify("vtl", "set").images[0]["prompt"] == "a disc"


def test_masks_scenes_and_originals_are_found_with_suffixes_in_capitals():
    save("set/x.png", blank())
    save("masks/x.png", 255 - disc(0.75, ground=255, ink=0))
    lay_out("edits", "imageedit/17", obeyed("imageedit/17"))
    for file in [*Path("masks").iterdir(), *Path("edits").rglob("*.*")]:
        file.rename(file.with_suffix(file.suffix.upper()))
    (image,) = provise.verify("vtl", "set", masks="masks").images
    assert image["delta_x"] == pytest.approx(0.25, abs=0.01)
    assert provise.verify("genspace", "edits").overall == 100
