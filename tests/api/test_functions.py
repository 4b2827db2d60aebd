"""A Python function as a model, and a run as a notebook shows it."""

import asyncio
import inspect
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import provise
from provise.cli import runs as cli_runs
from provise.vision.images import encode
from tests.support.packages import counting_package, record, scene, write_package
from tests.support.servers import with_stars


def draw(prompt, images):
    return Image.fromarray(with_stars(np.asarray(images[0])))


def saved(image):
    image.save(path := Path("drawn.png"))
    return path


FORMS = {
    "PIL": lambda image: image,
    "transparent": lambda image: image.convert("RGBA"),
    "array": np.asarray,
    "floats": lambda image: np.asarray(image) / 255,
    "bytes": lambda image: encode(np.asarray(image)),
    "path": saved,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_an_image_works_in_every_form(form):
    source, bench = Image.fromarray(scene()), counting_package(size=1)
    drawn = form(draw("", [source]))
    assert provise.run(bench, lambda prompt, images: drawn).overall == 100
    assert provise.grader(bench).grade("q0", drawn)["score"] == 1
    assert provise.parse("counting", source, drawn)["prediction"] == 3
    assert provise.verify("vtl", drawn).images[0]["delta_x"] is not None


def test_an_async_function_runs_concurrently_inside_a_running_loop():
    waiting = []

    async def tell(prompt, images):
        waiting.append(prompt)
        while len(waiting) < 3:
            await asyncio.sleep(0.001)
        return "Answer: 3"

    async def notebook():
        return provise.run(counting_package(), tell, answer="text")

    assert asyncio.run(notebook()).overall == 100


def test_a_plain_function_is_called_by_one_thread_at_a_time():
    alone = threading.Lock()

    def careful(prompt, images):
        assert alone.acquire(blocking=False)
        try:
            return draw(prompt, images) if "afresh" in prompt else images[0]
        finally:
            alone.release()

    assert provise.run(counting_package(size=4), careful, rounds=2).overall == 100


def test_a_function_is_cached_only_under_a_name():
    bench, calls = counting_package(size=1), []

    def counted(prompt, images):
        calls.append(prompt)
        return draw(prompt, images)

    for name, total in [(None, 1), (None, 2), ("a", 3), ("a", 3), ("b", 4)]:
        assert provise.run(bench, counted, name=name, budget=0).overall == 100
        assert len(calls) == total
    assert (provise.run(bench, counted, name="a", out="elsewhere").overall, len(calls)) == (100, 4)


def telling(words):
    return lambda prompt, images: words


class Teller:
    def __init__(self, words):
        self.words, self.calls = words, 0

    def __call__(self, prompt, images):
        self.calls += 1
        return self.words


PAIRS = {
    "code": (lambda p, i: "3", lambda p, i: "4"),
    "closure": (telling("3"), telling("4")),
    "partial": tuple(partial(lambda n, p, i: n, n) for n in "34"),
    "table": tuple((lambda t: lambda p, i: t["n"])({"n": n}) for n in "34"),
    "helper": tuple((lambda f: lambda p, i: f(p, i))(telling(n)) for n in "34"),
    "object": (Teller("3"), Teller("4")),
    "method": (Teller("3").__call__, Teller("4").__call__),
}


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
@pytest.mark.parametrize("name", [None, "baseline"])
def test_two_functions_share_neither_replies_nor_a_folder(pair, name):
    run = partial(provise.run, counting_package(size=1), answer="text", name=name)
    assert [run(function).overall for function in pair] == [100, 0]
    assert run(pair[0], out="run").overall == run(pair[0], out="run").overall == 100
    with pytest.raises(provise.InputError, match="another model"):
        run(pair[1], out="run")
    assert provise.Run("run").overall == 100


def test_a_function_is_the_same_in_another_process():
    program = (
        "from provise.models.fingerprints import fingerprint\n"
        "WORDS = {'a', 'b', 'c'}\n"
        "print(fingerprint(lambda p, i: [p in WORDS, p in {'x', 'y', 'z'}, lambda: object()]))"
    )
    seen = {
        subprocess.check_output(
            [sys.executable, "-c", "\n" * n + program], env=os.environ | {"PYTHONHASHSEED": str(n)}
        )
        for n in (1, 2)
    }
    assert len(seen) == 1


@pytest.mark.parametrize("out", [None, "new"])
def test_a_run_and_a_cache_that_knew_a_function_by_name_alone_still_serve(monkeypatch, out):
    teller, run = Teller("3"), partial(provise.run, counting_package(), answer="text", name="mine")
    with monkeypatch.context() as earlier:
        earlier.setattr("provise.engine.calls.open_models._CIRCUMSTANCES", ("code",))
        begun = run(teller)
    again = run(teller, out=out)
    assert (again.overall, teller.calls, again.path == begun.path) == (100, 3, out is None)


def test_two_functions_with_no_name_keep_their_own_runs():
    bench = counting_package(size=1)
    runs = [provise.run(bench, lambda p, i, n=n: f"Answer: {n}", answer="text") for n in (3, 4)]
    assert [run.overall for run in runs] == [100, 0]


@pytest.mark.parametrize("name", [None, "named"])
def test_an_exception_is_an_error_with_its_traceback(name):
    def broken(prompt, images):
        return draw(prompt, images) if "q0" in prompt else 1 / 0

    run = provise.run(counting_package(size=2), broken, name=name)
    assert (run.complete, run.overall, run.results[1]["outcome"]) == (False, 100, "error")
    for words in ("Traceback", "in broken", "ZeroDivisionError"):
        assert words in run.results[1]["reason"]
        assert words in str(run)


@pytest.mark.parametrize(
    "given",
    [
        None,
        3,
        np.zeros((3, 8, 8)),
        np.full((8, 8, 3), 7.0),
        b"words",
        "out/q0.png",
        "my drawing.png",
        "https://host/q0",
    ],
)
def test_what_is_no_image_is_an_error_and_never_a_score(given):
    run = provise.run(counting_package(size=1), lambda prompt, images: given)
    assert (run.overall, run.results[0]["outcome"]) == (None, "error")


def test_text_in_place_of_a_drawing_is_no_answer_with_advice(caplog):
    run = provise.run(counting_package(size=1), lambda prompt, images: "Three. " * 100)
    assert (run.results[0]["outcome"], 'answer="text"' in caplog.text) == ("no_answer", True)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: provise.run("synth", 3), "`model` of run"),
        (lambda: provise.run(3, draw), "`bench` of run"),
        (lambda: provise.run("synth"), "missing a required argument"),
        (lambda: provise.run("synth", lambda prompt: ""), r"function\(prompt, images\)"),
        (lambda: provise.run("synth", draw, limit="few"), "`limit`"),
        (lambda: provise.run("synth", draw, task="depth"), "Did you mean 'tasks'"),
        (lambda: provise.run("synth", draw, routes=["depth"]), "`routes`"),
        (lambda: provise.run({"question": ["Why?"]}, draw), "list of dicts"),
        (lambda: provise.run([1, 2], draw), "record 1"),
        (lambda: provise.run([], draw), "no records|holds no"),
        (lambda: provise.parse("counting", None, None), "`source`"),
        (lambda: provise.report(3), "`runs`"),
        (lambda: provise.list_(None), "`what`"),
        (lambda: provise.Run(None), "`path`"),
    ],
)
def test_a_wrong_argument_raises_input_error(call, words):
    with pytest.raises(provise.InputError, match=words):
        call()


def test_any_collection_serves_for_several_names_or_runs():
    run = provise.run(counting_package(size=1), draw, tasks={"counting": 1}, limit=np.int64(1))
    assert provise.report({"only": run}.values(), out="report").is_file()


@pytest.mark.parametrize("name", ["run", "export"])
def test_a_command_has_the_keywords_of_its_function(name):
    flags = inspect.signature(getattr(cli_runs, name)).parameters.keys() - {"context", "as_json"}
    assert flags == inspect.signature(getattr(provise, name)).parameters.keys() - {"progress"}


def test_a_run_shows_its_table_its_frame_and_a_sample():
    bench = write_package("bench", [record("q0"), record("q1", answer=4)])
    run = provise.run(bench, draw, name="<b>mine</b>")
    assert "<td>50.0" in run._repr_html_()
    assert "&lt;b&gt;mine" in run._repr_html_()
    assert any(line.split()[:2] == ["overall", "50.0≈"] for line in str(run).splitlines())
    assert run.to_pandas().set_index("id")["score"].to_dict() == {"q0": 1, "q1": 0}
    panels = np.array_split(np.asarray(run.show("q1")), 3, axis=1)
    assert [(np.ptp(panel, axis=2) > 230).any() for panel in panels] == [False, True, False]
    with pytest.raises(provise.InputError, match="Known: q0, q1"):
        run.show("other")


def test_a_protocol_or_an_image_may_be_named_from_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    shutil.copy(Path(provise.__file__).parents[1] / "protocols/counting.yaml", "mine.yaml")
    source = Image.fromarray(scene())
    source.save("source.png")
    saved(draw("", [source]))
    assert provise.parse("~/mine.yaml", "~/source.png", Path("~/drawn.png"))["prediction"] == 3
    bench, routes = counting_package(size=1), {"counting": "~/mine.yaml"}
    assert provise.run(bench, draw, routes=routes).overall == 100
