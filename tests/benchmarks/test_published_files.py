"""Benchmarks in the forms that people really publish."""

import base64
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

import provise
from provise.benchmarks.cards import library, shipped
from provise.benchmarks.package import read_package
from provise.core.errors import InputError
from provise.vision.images import encode
from tests.benchmarks.test_importing import SIDES, imported, save
from tests.support.packages import cli, record, scene, write_package
from tests.support.raw_records import with_pictures

PICTURES = [encode(scene(seed)) for seed in range(5)]


def table(*rows, name="rows.json"):
    for number, picture in enumerate(PICTURES):
        save(f"{number}.png", picture)
    usual = {"image": "0.png", "question": "How many cups?", "answer": 2}
    return save(name, [usual | row for row in rows])


def samples(*rows, **options):
    table(*rows)
    return imported(**options)[1].samples


def shown(images):
    return [PICTURES.index(image.path.read_bytes()) for image in images]


def card(**sample):
    fields = {"question": "$question", "images": "$image", "answer": "$answer"} | sample
    whole = {"schema_version": "provise.card.v1", "name": "own", "sample": fields}
    Path("own.yaml").write_text(json.dumps(whole))
    return "own.yaml"


def test_all_bad_records_are_listed_and_can_be_left_out():
    bad = [{"image": "gone.png"}, {"image": "lost.png"}, {"answer": "a few"}]
    table({}, *bad, {"answer": 3, "image": "1.png"})
    refused = cli("import", "raw", "--out", "out")
    said = " ".join(refused.err.split())
    assert (refused.status, Path("out").exists()) == (2, False)
    assert all(part in said for part in ("2 such as", "gone.png", "'a few'", "3 of 5 records"))
    report = cli("import", "raw", "--out", "out", "--skip-invalid", "--json").json
    assert (report["samples"], sorted(report["invalid"].values())) == (2, [1, 2])
    causes = json.loads(Path("out/invalid.json").read_text())
    places = [place for own in causes.values() for place, _ in own]
    assert places == [f"rows.json, record {number}" for number in (2, 3, 4)]
    missing = "3 of the benchmark's records are missing"
    done = cli("run", "out", "--model", "control:oracle", "--out", "run")
    assert missing in " ".join(done.out.split())
    provise.report(provise.rescore("run", out="again"), out="site")
    assert missing in Path("site/tables/leaderboard.md").read_text()


@pytest.mark.parametrize(
    ("text", "answer", "choices", "label"),
    [
        ("<image>\nUSER: Where? Answer with left, top or bottom.\nASSISTANT:", ["Bottom"],
         ["left", "top", "bottom"], "C"),
        ("Where? (a) Left (b) Right", "(b)", ["Left", "Right"], "B"),
        ("Where?\nA. up\nC. down\nB. out", "C. down", ["up", "out", "down"], "C"),
        ("Where? Options: A. up, up, B. down, up", "B", ["up, up", "down, up"], "B"),
        ("Where?\nA: up\nB: down\nAnswer with the option's letter.", "A", ["up", "down"], "A"),
    ],
)  # fmt: skip
def test_choices_in_the_words_become_choices(text, answer, choices, label):
    table({"question": text, "answer": answer})
    report, bench = imported()
    question, truth = bench.samples[0].question, bench.samples[0].target.answer
    assert (question.text, [option.text for option in question.options]) == ("Where?", choices)
    assert truth.label == label
    assert "of 1 questions" in report["notes"][0]


def test_listed_choices_keep_their_own_letters_and_are_asked_once():
    listed = ["A. left", "C. behind", "B. right"]
    text = "Where is the cup relative to the jug?\n" + "\n".join(listed)
    (sample,) = samples({"question": text, "choices": listed, "answer": "C"})
    assert [option.text for option in sample.question.options] == ["left", "right", "behind"]
    (result,) = provise.run("out", "control:oracle").results
    assert (result["protocol"], result["prompt"].count("behind")) == ("plan_view", 1)


def test_y_and_n_and_a_measure_in_the_questions_unit():
    rows = [{"question": "Is it?", "answer": answer} for answer in "YN"]
    rows += [{"question": "How long is it? Give a single number in centimeters.", "answer": "263"}]
    found = samples(*rows)
    truths = [sample.target.answer.plain() for sample in found]
    assert truths == [True, False, {"value": 263, "unit": "cm"}]
    assert "centimeters" in found[2].question.text


@pytest.mark.parametrize(
    ("fields", "views"),
    [
        ({"image": "elsewhere/x.png", "picture": "3.png"}, [3]),
        ({"images": ["0.png", "1.png", "2.png", "3.png"]}, [0, 1, 2, 3]),
        ({"images": ["1.png", "2.png", "3.png"]}, [0, 1, 2, 3]),
        ({"image": base64.b64encode(PICTURES[0]).decode(), "images": ["0.png", "4.png"]}, [0, 4]),
    ],
)
def test_the_fields_that_hold_the_views(fields, views):
    assert shown(samples(fields)[0].question.images) == views


def test_every_field_is_kept_and_none_becomes_a_hint_by_its_name():
    more = {"source": "web", "tags": ["a"], "relation": "left", "coordinates": "north"}
    (sample,) = samples(more)
    assert sample.metadata == {
        "source": "web", "tags": ["a"], "raw_relation": "left", "raw_coordinates": "north"
    }  # fmt: skip
    assert sample.asked(["relation"]).hints == {}
    # So that a run of a package from before these fields were kept still resumes.
    assert sample.digest() == sample.model_copy(update={"metadata": {}}).digest()
    provise.report(provise.run("out", "control:oracle"), out="site", by=["source", "relation"])


def test_a_field_that_only_some_records_have_is_not_called_absent():
    table({}, {"choices": SIDES, "answer": "left"})
    assert imported(card=card(choices="$choices"))[0]["notes"] == []


def test_an_image_cell_may_hold_another_rows_index():
    cells = ["2", base64.b64encode(PICTURES[3]).decode(), "2"]
    rows = [f"{n}\t{cell}\tHow many cups?\t3" for n, cell in enumerate(cells, 1)]
    save("a.tsv", "\n".join(["index\timage\tquestion\tanswer", *rows]).encode())
    assert [shown(sample.question.images) for sample in imported()[1].samples] == [[3]] * 3


def test_yes_to_how_many_is_named_as_doubtful():
    table({}, {"id": "odd", "answer": "Yes"} | {"id": None})
    assert any("how many, with yes or no" in note for note in imported()[0]["notes"])


def test_both_of_the_above_stays_below():
    row = {"choices": [*SIDES, "Both of the above"], "answer": "Both of the above"}
    _, second = samples(row, card=card(choices="$choices", both_orders=True))
    assert [option.text for option in second.question.options] == [*SIDES[::-1], row["answer"]]
    assert second.target.answer.label == "C"


def test_an_images_number_still_names_it_after_a_gap():
    row = {"image": None, "image_1": "1.png", "image_2": None, "image_3": "3.png"}
    (sample,) = samples(row | {"question": "How many in <image 3> and not <image 1>?"})
    assert sample.question.text == "How many in <image 2> and not <image 1>?"


def test_a_workbooks_percentage_is_read_as_it_is_shown_and_a_vast_sheet_is_refused():
    save("0.png", PICTURES[0])
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["image", "question", "A", "B", "answer"])
    sheet.append(["0.png", "How full?", 0.25, 0.125, "A"])
    sheet["C2"].number_format, sheet["D2"].number_format = "0%", "0.0%"
    book.save("raw/quiz.xlsx")
    assert [o.text for o in imported()[1].samples[0].question.options] == ["25%", "12.5%"]
    sheet["BZ1048576"] = "x"
    book.save("raw/quiz.xlsx")
    with pytest.raises(InputError, match=r"BZ1048576.*stray cell"):
        provise.import_("raw", out="vast")


class TestSpatialGenBench:
    def imported(self, *rows, name="data.jsonl"):
        for number, picture in enumerate(PICTURES):
            save(f"assets/nav/{number}.png", picture)
        save("assets/masks/m.png", (write_package("own", []) / "assets/mask.png").read_bytes())
        usual = {"benchmark": "SpatialGen-Bench", "question": "Which?"}
        rows = [usual | {"id": f"q{n}"} | row for n, row in enumerate(rows)]
        save(name, rows if name.endswith("parquet") else "\n".join(map(json.dumps, rows)).encode())
        report, bench = imported()
        assert report["card"] == "spatialgen-bench"
        return {name: task["protocol"] for name, task in report["tasks"].items()}, bench.samples

    @pytest.mark.parametrize("nested", [False, True])
    def test_candidates_in_file_names(self, nested):
        packed = {"metadata_json": json.dumps({"file_names": [f"{n}.png" for n in range(5)]})}
        row = {"task": "navigation", "answer": "C", "image_path": "benchmarks_full/nav/0.png"}
        _, (sample,) = self.imported(row | ({"metadata": packed} if nested else packed))
        assert shown(sample.question.images) == [0]
        assert shown(option.image for option in sample.question.options) == [1, 2, 3, 4]

    @pytest.mark.slow
    def test_depth_with_no_coordinates_is_read_at_its_circles(self):
        row = {"task": "depth", "answer": "(B)", "input": {"images": ["nav/0.png"]}}
        placed = row | {"evaluation": {"coordinates": [[0.2, 0.5], [0.8, 0.5]]}}
        assert self.imported(placed, row)[0] == {"depth": "depth, depth_circled"}

    def test_a_mask_under_target(self):
        row = {"task": "grounding", "answer": None, "image": "nav/0.png"}
        row |= {"metric": "point_in_mask", "target": {"mask_path": "benchmarks/./mask/m.png"}}
        assert self.imported(row)[1][0].target.answer.pixels().any()

    def test_flat_columns(self):
        row = {"task": "counting", "answer": "8", "image": {"bytes": PICTURES[2], "path": "x"}}
        _, (sample,) = self.imported(row | {"level": "low"}, name="data/test-0.parquet")
        assert (shown(sample.question.images), sample.metadata["level"]) == ([2], "low")


def test_a_package_is_the_same_data_after_an_import():
    own = write_package("raw", [record(metadata={"subj": "cup"}, split="test")])
    assert imported()[1].digest() == read_package(own).digest()


def test_mindcube_is_tinybench_in_three_tasks_with_its_revision():
    row = {"category": [], "type": 1, "question": "Which? A. up B. down", "gt_answer": "B"}
    names = ("among_1", "around_1", "aroundnew_2", "rotation_1", "translation_1")
    lines = "\n".join(
        json.dumps(row | {"id": n, "images": ["other_all_image/a.png"]}) for n in names
    )
    (folder := Path("snapshots/0a1b2c")).mkdir(parents=True)
    with ZipFile(folder / "data.zip", "w") as archive:
        archive.writestr("data/raw/MindCube_tinybench.jsonl", lines)
        archive.writestr("data/raw/MindCube.jsonl", lines.replace("_1", "_9"))
        archive.writestr("data/other_all_image/a.png", PICTURES[0])
    _, bench = imported(folder)
    assert bench.official.weights == {"among": 0.25, "around": 0.5, "rotation": 0.25}
    assert provise.run("out", "control:copy").summary["origin"]["revision"] == "0a1b2c"


def test_of_omnispatials_two_archives_the_test_split_is_read():
    row = {"id": "1_0", "question": "Q?", "options": SIDES, "task_type": "T", "sub_task_type": "s"}
    Path("raw").mkdir()
    for split, answer in (("full", 0), ("test", 1)):
        with ZipFile(f"raw/OmniSpatial-{split}.zip", "w") as archive:
            archive.writestr("data.json", json.dumps([row | {"answer": answer}]))
            archive.writestr("T/1.png", PICTURES[0])
    assert imported()[1].samples[0].target.answer.label == "B"
    assert "unparsed reply" in cli("run", "out", "--model", "control:copy").out


def test_spatialmqas_photos_are_found_where_it_keeps_them():
    row = {"image": "1.jpg", "question": "Where?", "options": SIDES, "answer": "left"}
    save("Dataset/dataset/test.jsonl", [row])
    save("Dataset/COCO2017/1.jpg", PICTURES[1])
    assert shown(imported(card="spatialmqa")[1].samples[0].question.images) == [1]


def test_each_card_says_where_its_data_is():
    without = {card.name for card in library() if not card.source.hub}
    assert without == {"coco", "vsr", "spatial-mm", "whatsup", "spatialscore"}
    assert all(shipped(name).source.how_to_get for name in without)
    assert shipped("q-spatial").source.licence.startswith("Apache-2.0")


@pytest.mark.parametrize("recognised", [False, True])
@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("spatial-mm", "spatial-mm/spatial_mm_one_obj.json"),
        ("whatsup", "whatsup"),
        ("spatialscore", "spatialscore"),
    ],
)
@pytest.mark.slow
def test_real_records_import_with_their_card_or_with_none(
    shared, monkeypatch, name, file, recognised
):
    if not recognised:
        monkeypatch.setattr("provise.benchmarks.importer.raw.library", tuple)
    raw = with_pictures(shared, file)
    report = provise.import_(raw, out="out", skip_invalid=True, card=name if recognised else None)
    assert report["card_origin"] == ("given" if recognised else "proposed")
    assert report["samples"] >= 0.99 * report["records"]
    shutil.rmtree(raw)


@pytest.mark.parametrize("saved", [list, json.dumps])
def test_a_list_of_boxes_may_be_empty_or_saved_as_text(saved):
    own = card(answer_type="boxes", scale="percent", box="xywh")
    found = samples({"answer": saved([[10, 20, 30, 40]])}, {"answer": saved([])}, card=own)
    assert [sample.target.answer.plain() for sample in found] == [[[0.1, 0.2, 0.4, 0.6]], []]


@pytest.mark.parametrize("answer", [[[10, 20, 30], [40, 50, 60]], [[1, 2, 3, 4], [5, 6, 7, 8]]])
def test_rows_of_more_than_two_numbers_are_not_taken_for_points(answer):
    with pytest.raises(InputError, match="holds no points"):
        samples({"answer": answer}, card=card(answer_type="points", scale="pixels"))


def test_a_record_that_fails_its_second_task_is_not_counted_for_its_first():
    table({"size": "big"}, {"size": 4})
    whole = json.loads(Path(card(answer_type="integer")).read_text())
    tasks = [{"name": "cups"}, {"name": "sizes", "answer": "$size"}]
    Path("own.yaml").write_text(json.dumps(whole | {"match": "every", "tasks": tasks}))
    report, bench = imported(card="own.yaml", skip_invalid=True)
    assert [sample.question.id for sample in bench.samples] == ["cups-1", "sizes-1"]
    assert report["samples"] == 2


def test_a_missing_image_in_our_own_format_is_named():
    write_package("raw", [record(input=None, image_path="gone.png")])
    with pytest.raises(InputError, match=r"there is no file 'gone\.png'"):
        imported()


def test_causes_name_no_file_and_the_package_no_folder_of_its_maker():
    save("my photos/bad one.png", b"no picture")
    save("worse.png", b"nor this")
    table({}, *({"image": name} for name in ("my photos/bad one.png", "worse.png", "gone.png")))
    assert sorted(imported(skip_invalid=True)[0]["invalid"].values()) == [1, 2]
    for name in ("benchmark.yaml", "invalid.json"):
        assert str(Path.cwd()) not in Path("out", name).read_text()


def test_a_package_does_not_name_the_folder_that_was_given_for_images():
    Path("elsewhere").mkdir()
    table({}, {"image": "gone.png"})
    imported(skip_invalid=True, images="elsewhere")
    listed = Path("out/invalid.json").read_text()
    assert ("IMAGES" in listed, str(Path.cwd()) in listed) == (True, False)
