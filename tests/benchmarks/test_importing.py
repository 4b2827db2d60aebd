import base64
import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pyarrow
import pytest
from PIL import Image
from pyarrow import parquet

import provise
from provise.benchmarks.importer.archives import unpack
from provise.benchmarks.package import read_package
from provise.benchmarks.polygons import from_runs
from provise.core.errors import InputError
from provise.vision.images import encode
from tests.support.packages import cli, record, scene, write_package
from tests.support.raw_records import with_pictures

PNG = encode(scene())
HELD = {"bytes": PNG, "path": "old.png"}
SIDES = ["left", "right"]
SAT = {"image_bytes": [PNG, PNG], "question": "Which way?", "answers": SIDES}
SAT |= {"correct_answer": "right", "question_type": "ego"}


def save(name, rows):
    (path := Path("raw", name)).parent.mkdir(parents=True, exist_ok=True)
    if isinstance(rows, bytes):
        path.write_bytes(rows)
    elif path.suffix == ".parquet":
        parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    else:
        path.write_text(json.dumps(rows) if path.suffix == ".json" else json.dumps(rows[0]))
    return path


def names_here():
    return sorted(path.name for path in Path().iterdir())


def imported(source="raw", **options):
    return provise.import_(source, out="out", **options), read_package(Path("out"))


def cv(idx, task, source, choices):
    fields = {"idx": idx, "type": "2D", "task": task, "source": source, "image": HELD}
    return fields | {"prompt": "Q?\n(A) x", "choices": choices, "answer": "(B)"}


def blink(task, choices):
    fields = {"idx": task, "sub_task": task, "image_1": HELD, "image_2": None, "answer": "(B)"}
    return fields | {"prompt": "Q?\nSelect from the following choices.", "choices": choices}


LAYOUTS = {
    "sat": ({"SAT_test.parquet": [SAT]}, ["B", "A"]),
    "embspatial-bench": ({"embspatial_bench.json": [
        {"data_source": "mp3d", "question_id": 1, "question": "Q?", "relation": "left",
         "image": base64.b64encode(PNG).decode(), "answer_options": SIDES, "answer": 1}]}, ["B"]),
    "omnispatial": ({"T/Logic/15.png": PNG, "T/data.json": [
        {"id": f"15_{n}", "question": "Q?", "options": options, "answer": n, "task_type": "Logic",
         "sub_task_type": "fold"} for n, options in ((0, SIDES), (3, []))]}, ["A", "D"]),
    "q-spatial": ({"data/QSpatial_plus-0.parquet": [
        {"question": "Q?", "answer_value": 1.5, "answer_unit": "meter", "question_type": "width",
         "image": HELD}]}, [{"value": 1.5, "unit": "m"}]),
    "robospatial-home": ({"data/a.parquet": [
        {"category": "compatibility", "question": "Q? Answer yes or no.", "answer": "No",
         "img": HELD}]}, [False]),
    "blink": ({"Counting/val-0.parquet": [
        blink("Counting", ["1", "2"]), blink("Spatial Relation", ["yes", "no"]),
        blink("Relative Depth", ["A is closer", "B is closer"])]}, ["B"] * 3),
    "cv-bench": ({"test_2d.parquet": [cv(0, "Relation", "COCO", SIDES)]}, ["B"]),
    "vsr": ({"data/images/1.jpg": PNG, "data/splits/random/test.jsonl": [
        {"image": "1.jpg", "caption": "A is on B.", "label": 0, "relation": "on"}]}, [False]),
    "viewspatial-bench": ({"V/1.jpg": PNG, "ViewSpatial-Bench.json": [
        {"question_type": "Camera perspective - Relative Direction", "image_path": ["V/1.jpg"],
         "question": "Where is it?", "answer": "B. back", "choices": "A. left\nB. back"}]}, ["B"]),
    "mindcube": ({"other_all_image/1.png": PNG, "MindCube.jsonl": [
        {"id": "around_7", "category": ["linear", "self"], "type": 3, "gt_answer": "B",
         "question": "Which way did I move? A. Forward B. Left",
         "images": ["other_all_image/1.png"] * 2}]}, ["B"]),
    "countbenchqa": ({"test-0.parquet": [
        {"image": HELD, "text": "Four cups", "question": "How many cups?", "number": 4}]}, [4]),
    "spatialgen-bench": ({"assets/0.png": PNG, "data.jsonl": [
        record(benchmark="SpatialGen-Bench", metadata_json="{}")]}, [3]),
}  # fmt: skip


@pytest.mark.parametrize("card", LAYOUTS)
@pytest.mark.slow
def test_a_card_knows_its_documented_layout(card):
    files, truths = LAYOUTS[card]
    for name, rows in files.items():
        save(name, rows)
    report, bench = imported()
    assert (report["card"], report["card_origin"]) == (card, "recognised")
    assert [sample.target.answer.plain() for sample in bench.samples] == truths
    assert all(task["protocol"] for task in report["tasks"].values()), report["notes"]
    assert all(sample.question.text.count("\n") == 0 for sample in bench.samples)
    provise.import_("raw", out="again", card="out/card.yaml")
    assert read_package(Path("again")).digest() == bench.digest()


@pytest.mark.parametrize(
    ("fields", "task", "truth"),
    [
        ({"number": 4}, "count", 4),
        ({"category": ["linear", "self"], "answer": "yes"}, "boolean", True),
        ({"options": SIDES, "answer": "right"}, "choice", "B"),
    ],
)
def test_the_roles_of_other_benchmarks_fields_are_inferred(fields, task, truth):
    save("a.parquet", [{"question": "Q?", "image": HELD} | fields])
    report, bench = imported()
    assert (report["card_origin"], list(report["tasks"])) == ("proposed", [task])
    assert bench.samples[0].target.answer.plain() == truth


def test_a_card_formats_a_number():
    save("000000000042.jpg", PNG)
    save("a.jsonl", [{"photo": 42, "question": "How many?", "answer": 2}])
    Path("card.yaml").write_text(
        "schema_version: provise.card.v1\nname: padded\nfiles: [a.jsonl]\n"
        "derive: {file: {of: $photo, format: 012d}}\n"
        "sample: {question: $question, images: $file.jpg, answer: $answer}\n"
        "tasks: [{name: counting}]"
    )
    assert imported(card="card.yaml")[0]["images"] == 1


@pytest.mark.parametrize("name", ["viewspatial", "spatialmqa", "mindcube"])
@pytest.mark.slow
def test_real_records_are_imported_with_no_flags(shared, name):
    report, bench = imported(with_pictures(shared, name))
    assert report["records"] == len(bench.samples)
    assert provise.run("out", "control:oracle", limit=2).overall == 100


def test_listed_points_become_a_polygon():
    corners = "[(0.25, 0.25), (0.75, 0.25), (0.75, 0.75), (0.25, 0.75)]"
    save("a.parquet", [{"answer": corners, "img": HELD}])
    sample = {"question": "Q?", "images": "$img", "polygons": "$answer", "scale": "fractions"}
    card = {"schema_version": "provise.card.v1", "name": "a", "sample": sample}
    Path("card.yaml").write_text(json.dumps(card | {"sample": sample | {"answer_type": "points"}}))
    truth = imported(card="card.yaml")[1].samples[0].target.answer
    assert truth.pixels().mean() == pytest.approx(0.25, abs=0.01)


def test_run_lengths_go_down_the_columns():
    for counts in ([1, 2, 2, 1], "122O"):
        assert from_runs(counts, (3, 2)).astype(int).tolist() == [[0, 1, 0], [1, 0, 1]]


def test_official_weights_follow_the_nesting():
    sources = [("Count", "ADE20K"), ("Count", "COCO"), ("Count", "COCO"), ("Depth", "Omni3D")]
    rows = [cv(n, *pair, ["1", "2"]) for n, pair in enumerate(sources)]
    save("test_2d.parquet", [*rows, cv(9, "Relation", "COCO", SIDES)])
    assert imported()[1].official.weights == pytest.approx(
        {"count_ADE20K": 1 / 4, "count_COCO": 1 / 6, "relation_COCO": 1 / 12, "depth_Omni3D": 1 / 2}
    )
    assert read_package(Path("out"), ["count_COCO"]).official is None


@pytest.mark.parametrize(("name", "records"), [("roboafford", 49), ("coco", 26)])
@pytest.mark.slow
def test_real_data_needs_no_flags(shared, name, records):
    report, bench = imported(shared / "data" / name)
    taken = report["records"] - report["skipped"].get("the image has no annotation", 0)
    assert (report["card"], taken) == (name, records)
    assert not any("tuples" in sample.question.text for sample in bench.samples)
    assert provise.run("out", "control:oracle", limit=3).overall >= 95


def sheet(answer, image="É 1.PNG"):
    save("My photos/e\u0301 1.png", PNG)
    text = f"Quiz;;;;\r\nQuestion;Image;A;B;Answer\r\nWhere?;{image};front;back;{answer}\r\n"
    return save("quiz.csv", text.encode("utf-16"))


@pytest.mark.parametrize("answer", ["B", "(B)", "b.", "B. back", "Back"])
def test_a_card_is_proposed_for_a_sheet(answer):
    report, bench = imported(sheet(answer))
    assert (report["card_origin"], bench.samples[0].target.answer.label) == ("proposed", "B")


def test_a_workbook_is_imported_unless_another_table_lies_beside_it():
    Image.fromarray(scene()).save("a.avif")
    book = openpyxl.Workbook()
    book.active.append(["question", "image", "answer"])
    book.active.append(["How many?", base64.b64encode(Path("a.avif").read_bytes()).decode(), 3])
    book.save(save("quiz.xlsx", b""))
    assert imported()[1].samples[0].target.answer.plain() == 3
    sheet("B")
    assert provise.import_("raw", out="csv")["files"] == ["quiz.csv"]
    card = Path("out/card.yaml")
    assert provise.import_("raw", out="again", card=card)["files"] == ["quiz.xlsx"]


def test_json_inside_a_text_has_the_same_greatest_depth():
    deep = write_package("raw", [record(metadata_json='{"a": ' * 300 + "1" + "}" * 300)])
    for read in (imported, read_package):
        with pytest.raises(InputError, match=r"line 1: .*the JSON is nested over 100 deep"):
            read(deep)


def test_an_index_is_settled_by_the_card():
    done = cli("import", sheet("1"), "--out", "out")
    assert (done.status, names_here()) == (2, ["out.card.yaml", "raw"])
    assert "line 3: `answer` ($Answer): found 1, which may be an index" in done.err
    card = Path("out.card.yaml")
    card.write_text(card.read_text().replace("sample:\n", "sample:\n  answer_is: index_from_1\n"))
    assert imported(card=card)[1].samples[0].target.answer.label == "A"
    with pytest.raises(InputError, match="already exists"):
        imported(card=card)


def test_an_agent_proposes_a_card_and_is_asked_again_for_a_wrong_field(server):
    save("t.parquet", [{"frage": "Wo? Reply with a letter.", "bild": PNG, "o": SIDES, "r": 0}])
    roles = {"question": "frage", "images": ["bild"], "choices": ["o"], "answer": "r"}
    roles |= {"answer_is": "index_from_0", "cut_before": "Reply with"}
    server.script = [json.dumps(roles | {"answer": "nothing"}), json.dumps(roles)]
    (sample,) = imported(agent="openai:vlm")[1].samples
    assert (sample.question.text, sample.target.answer.label) == ("Wo?", "A")
    assert [(call.images, "PNG" in call.prompt) for call in server.calls] == [([], False)] * 2


def test_a_misfit_stops_the_import_and_leaves_nothing():
    save("SAT_test.parquet", [SAT, SAT | {"correct_answer": "up"}])
    with pytest.raises(InputError, match=r"row 2: `answer` \(\$correct_answer\): found 'up'"):
        imported()
    assert names_here() == ["raw"]


@pytest.mark.parametrize("spelling", ["EGO", "ego."])
def test_a_task_is_not_split_by_its_spelling(spelling):
    save("SAT_test.parquet", [SAT, SAT | {"question_type": spelling}])
    with pytest.raises(InputError, match=r"row 2: .*Spell it one way"):
        imported()
    with pytest.raises(InputError, match=r"line 2: .*Spell it one way"):
        read_package(write_package("bench", [record(task="ego"), record("q2", task=spelling)]))


def test_a_file_outside_needs_permission():
    Path("private.png").write_bytes(PNG)
    table = sheet("B", "..\\private.png")
    with pytest.raises(InputError, match="--allow-outside"):
        imported(table)
    assert imported(table, allow_outside=True)[0]["samples"] == 1


def test_an_archive_is_confined_and_limited(monkeypatch):
    monkeypatch.setattr("provise.benchmarks.importer.archives._HARMLESS_BYTES", 0)
    good = ("top\\SAT_test.parquet", save("a.parquet", [SAT]).read_bytes())
    for name, entry in {
        "a": (f"../../{good[0]}", good[1]),
        "b": ("x", bytes(10**6)),
        "c": good,
    }.items():
        with ZipFile(f"{name}.zip", "w", ZIP_DEFLATED) as archive:
            archive.writestr(*entry)
    with pytest.raises(InputError, match="times its size"):
        imported("b.zip")
    (folder := Path("deep/inside")).mkdir(parents=True)
    unpack(Path("a.zip"), folder)
    assert list(Path().rglob("SAT_test.parquet")) == [folder / "top/SAT_test.parquet"]
    assert imported("c.zip")[0]["samples"] == 2


def test_a_package_in_the_hub_cache_may_link_to_its_blobs():
    snapshot = write_package("datasets--a--b/snapshots/rev", [record()])
    (blobs := Path("datasets--a--b/blobs").resolve()).mkdir()
    for file in [path for path in snapshot.rglob("*") if path.is_file()]:
        file.symlink_to(file.rename(blobs / file.name))
    assert len(read_package(snapshot).samples) == 1


@pytest.mark.slow
def test_a_card_is_downloaded_once_with_the_token_and_run():
    data, seen = save("a.parquet", [SAT]).read_bytes(), []
    commit, names = "a" * 40, ["SAT_test.parquet", "SAT_train.parquet"]
    etag = hashlib.sha1(data).hexdigest()

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.path, self.headers["Authorization"]))
            tree = [{"type": "file", "path": n, "size": len(data), "oid": etag} for n in names]
            info = {"id": "array/SAT", "sha": commit, "siblings": [{"rfilename": n} for n in names]}
            listing = json.dumps(tree if "/tree/" in self.path else info).encode()
            body = data if "/resolve/" in self.path else listing
            self.send_response(200)
            for header in (
                ("Content-Length", len(body)),
                ("ETag", etag),
                ("X-Repo-Commit", commit),
            ):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET  # noqa: N815

    def run():
        command = [sys.executable, "-m", "provise", "run", "sat", "--model", "control:oracle"]
        return json.loads(subprocess.check_output([*command, "--json"], env=environment))

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_TOKEN": "hf_x"}
        environment |= {"HF_HOME": str(Path("hf").resolve()), "HF_HUB_DISABLE_TELEMETRY": "1"}
        first, requests = run(), len(seen)
        assert (first["overall"], run()["overall"], len(seen)) == (100, 100, requests)
        hub.shutdown()
    fetched = {(Path(path).name, token) for path, token in seen if "/resolve/" in path}
    assert fetched == {("SAT_test.parquet", "Bearer hf_x")}


def test_a_package_and_card_of_the_first_format_still_read():
    kept = Path(__file__).with_name("written_v1")
    bench = read_package(kept)
    assert [sample.target.answer.label for sample in bench.samples] == ["B", "A"]
    assert bench.official.weights == {"ego": 1}
    save("SAT_test.parquet", [SAT])
    assert imported(card=kept / "card.yaml")[0]["samples"] == 2
