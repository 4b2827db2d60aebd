import asyncio
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import provise
from provise.drawings.graph import Parser
from provise.store.run_folder import RunFolder
from tests.support.packages import cli, counting_package, record, scene, write_package
from tests.support.servers import with_stars


def drawings(**counts):
    Path("drawn").mkdir(exist_ok=True)
    for name, count in counts.items():
        image = scene() if count is None else with_stars(scene(), count)
        Image.fromarray(image).save(f"drawn/{name}.png")
    return "folder:drawn"


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def test_each_outcome_and_what_it_counts_for():
    unverified = record(
        "u", task="other", question="How many cups?", evaluation={"metric": "unverified"}
    )
    bench = write_package("bench", [*(record(f"q{n}") for n in range(5)), unverified])
    model = drawings(q0=3, q1=2, q2=None, u=5)
    Path("drawn/q3.png").write_bytes(Path("drawn/q0.png").read_bytes()[:500])
    done = cli("run", bench, "--model", model, "--out", "run")
    run = provise.Run(Path("run"))
    assert [(r["outcome"], r["prediction"], r["score"]) for r in run.results] == [
        ("correct", 3, 1),
        ("incorrect", 2, 0),
        ("no_answer", None, 0),
        ("error", None, None),
        ("error", None, None),
        ("unscored", 5, None),
    ]
    assert (done.status, run.complete, run.overall) == (3, False, pytest.approx(100 / 3))
    assert run.summary["tasks"]["counting"]["error"] == 2
    assert run.summary["tasks"]["other"]["score"] is None
    assert "33.3*" in done.out
    assert "has no q4" in done.err


def test_a_parser_that_crashes_is_an_error_and_the_reply_is_kept(monkeypatch):
    model = drawings(q0=3)
    monkeypatch.setattr(Parser, "read", lambda *_: 1 / 0)
    run = provise.run(counting_package(size=1), model)
    (result,) = run.results
    assert (result["outcome"], result["stage"], run.overall) == ("error", "parser", None)
    assert (run.path / result["reply"]).read_bytes() == Path("drawn/q0.png").read_bytes()


def test_a_run_folder_is_whole_after_moving_and_keeps_each_image_once():
    run = provise.run(counting_package(), "control:oracle", out="run")
    digest = json.loads(Path("run/run.json").read_text())["data_digest"]
    shutil.rmtree("bench")
    folder = RunFolder(run.path.rename("moved"))
    assert folder.benchmark().digest() == digest
    assert [s.question.images[0].path for s in folder.benchmark().samples] == [
        *Path("moved/images").iterdir()
    ] * 3
    assert not any(str(Path.cwd()).encode() in data for data in files("moved").values())
    assert all(result.control for result in folder.results())


@pytest.mark.parametrize("name", ["../../escape", "/escape", "a\\..\\b", "..", "x" * 400, "é\n\0"])
def test_an_id_cannot_write_outside_the_run_folder(name, tmp_path):
    bench = write_package("bench", [record(name, task=name)])
    before = files(tmp_path)
    run = provise.run(bench, "control:oracle", out=tmp_path / "a/b/run")
    assert [(result["id"], result["outcome"]) for result in run.results] == [(name, "correct")]
    assert files(tmp_path).keys() - before.keys() == files(run.path).keys()


def test_results_do_not_depend_on_concurrency():
    bench = counting_package(size=6)
    runs = [
        provise.run(bench, "control:noisy", out=f"r{n}", concurrency=n, repeats=2) for n in (1, 5)
    ]
    assert runs[0].results == runs[1].results
    assert [(r["id"], r["repeat"]) for r in runs[0].results[:3]] == [
        ("q0", 0),
        ("q0", 1),
        ("q1", 0),
    ]


def test_a_folder_of_drawings_is_read_afresh():
    bench = counting_package(size=1)
    first, second = (provise.run(bench, drawings(q0=stars)) for stars in (2, 3))
    assert (first.overall, second.overall) == (0, 100)
    assert provise.run(bench, drawings(q0=3)).path == second.path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": "control:chance"}, "another model"),
        ({"model": "control:oracle,seed=1"}, "other settings"),
        ({"limit": 1}, "other data"),
        ({"routes": {"counting": "prediction"}}, "other protocols"),
        ({"repeats": 1}, "more repeats"),
        ({"out": "bench"}, "holds other files"),
        ({"out": "bench/data.jsonl"}, "holds other files"),
    ],
)
def test_nothing_is_overwritten(change, message):
    arguments = {"bench": counting_package(), "model": "control:oracle", "out": "run", "repeats": 2}
    provise.run(**arguments)
    before = files(".")
    with pytest.raises(provise.InputError, match=message):
        provise.run(**arguments | change)
    assert files(".") == before


def test_a_second_process_in_the_folder_is_refused():
    bench = counting_package()
    folder = RunFolder(provise.run(bench, "control:copy").path)
    with folder.claim(folder.record()), pytest.raises(provise.InputError, match="another process"):
        provise.run(bench, "control:copy")


def test_it_works_inside_a_running_event_loop():
    async def cell():
        return provise.run(counting_package(), "control:oracle").overall

    assert asyncio.run(cell()) == 100


def test_the_five_real_generator_answers_are_read_right(shared):
    examples = shared / "data/paper-examples"
    run = provise.run(examples, f"folder:{examples / 'drawn'}")
    assert [result["outcome"] for result in run.results] == ["correct"] * 5
