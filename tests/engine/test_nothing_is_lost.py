"""No command deletes or replaces a stored reply, a label, a frozen protocol or a user's file."""

import random
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import provise
from provise.core.files import scratch_folder
from provise.engine.run.pipeline import Pipeline
from tests.support.packages import cli, counting_package, scene
from tests.support.pictures import save
from tests.support.reviewing import ask, serving, write_labels

IDS = ("q0", "q1", "q2")


def fill(folder="D", **replies):
    Path(folder).mkdir(exist_ok=True)
    for name, text in replies.items():
        Path(folder, f"{name}.txt").write_text(text)
    return f"folder:{folder}"


def table(**replies):
    rows = [{"id": name, "reply": text} for name, text in replies.items()]
    return f"replies:{write_labels('predictions.jsonl', rows)}"


def run(model, **options):
    return provise.run("bench", model, answer="text", progress=False, **options)


@pytest.fixture(autouse=True)
def bench(isolated):
    counting_package()


@pytest.mark.parametrize("out", [None, "run"])
def test_a_run_outlives_its_folder_of_replies(out):
    first = run(fill(q0="3", q1="3", q2="4"), out=out)
    before = first.results
    for file in Path("D").iterdir():
        file.unlink()
    again = run("folder:D", out=out, name="X")
    assert (again.path, again.results, again.summary["name"]) == (first.path, before, "X")


def test_replies_may_be_added_or_repaired_but_not_exchanged():
    Path("D").mkdir()
    save("D/q0.png", scene(1))
    Path("D/q1.png").write_bytes(Path("D/q0.png").read_bytes()[:200])
    assert provise.run("bench", "folder:D", out="run").summary["error"] == 2
    save("D/q1.png", scene(1))
    assert provise.run("bench", "folder:D", out="run").summary["error"] == 1
    Path("D/q0.png").rename("D/q2.png")
    with pytest.raises(provise.InputError, match="another model"):
        provise.run("bench", "folder:D", out="run")


def test_a_rewritten_file_is_another_model():
    first = run(table(q0="3", q1="3", q2="3"), name="A")
    second = run(table(q0="3", q1="4", q2="4"), name="B")
    assert (first.summary["name"], first.overall, second.overall) == (
        "A",
        100,
        pytest.approx(100 / 3),
    )
    for model in ("replies:predictions.jsonl", table(q0="3")):
        with pytest.raises(provise.InputError, match="another model"):
            run(model, out=first.path)


def test_a_finished_result_outlives_a_run_that_is_interrupted(monkeypatch):
    before = run("control:noisy", out="run").summary

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Pipeline, "run", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run("control:noisy", out="run", repeats=2)
    assert (provise.Run("run").summary, len(provise.Run("run").results)) == (before, 3)


def test_merge_does_not_replace_another_run():
    whole = run(fill(q0="3", q1="3", q2="3"), out="whole")
    parts = [run(fill(q0="4", q1="4", q2="4"), shard=f"{n}/2", out=f"part{n}") for n in (1, 2)]
    with pytest.raises(provise.InputError, match="other replies"):
        provise.merge(*parts, out="whole")
    assert whole.overall == 100


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("mine/protocols/trajectory.yaml", "demo --out mine"),
        ("mine/certificate.json", "certify counting --samples 1 --out mine"),
        ("mine/misses.png", "certify counting --samples 1 --out mine"),
        ("mine/1-scene.png", "parse counting --source a.png --drawn a.png --out mine"),
        ("mine/figure.svg", "agree aghi-qa t.csv --score s --human h --plot mine/figure.svg"),
    ],
)
def test_a_users_file_is_not_overwritten(file, command):
    save("a.png", scene())
    Path("t.csv").write_text("s,h\n1,2\n2,3\n3,5\n4,4\n")
    Path(file).parent.mkdir(parents=True)
    Path(file).write_text("mine")
    assert (cli(*command.split()).status, Path(file).read_text()) == (2, "mine")
    if not command.startswith(("demo", "certify")):  # Its own output may be made again.
        Path(file).unlink()
        assert [cli(*command.split()).status for _ in range(2)] == [0, 0]


def test_an_import_clears_what_a_killed_one_left_and_not_what_another_is_using():
    program = (
        "import os, pathlib, provise.core.files as files\n"
        "with files.scratch_folder(pathlib.Path()) as folder:\n"
        "    (folder / 'records').write_text('half')\n"
        "    os.kill(os.getpid(), 9)"
    )
    with scratch_folder(Path()) as in_use:
        subprocess.run([sys.executable, "-c", program], check=False)
        assert len(list(Path().glob(".*.partial"))) == 2
        provise.import_("bench/data.jsonl", out="package")
        assert list(Path().glob(".*.partial")) == [in_use]
    assert not list(Path().glob(".*"))


def stored():
    """Every reply, label, frozen protocol and score, by its run."""
    found = set()
    for home in (file.parent for file in Path().rglob("run.json")):
        for file in (*home.glob("replies/*.json"), *home.glob("protocols/*")):
            found.add((file, file.read_bytes()))
        for file in home.glob("labels/*.jsonl"):
            found.update((file, line) for line in file.read_bytes().splitlines())
        results = provise.Run(home).results
        found.update((home, r["id"], r["repeat"], r["score"]) for r in results if r["text"])
    return found


def commands(rng):
    def replies():
        return {name: rng.choice("34") for name in rng.sample(IDS, rng.randint(1, 3))}

    def options():
        out = rng.choice([None, "one", "two"])
        return {"out": out, "name": rng.choice([None, "A", "B"]), "repeats": rng.choice([1, 1, 2])}

    def some_run():
        return rng.choice([file.parent for file in sorted(Path().rglob("run.json"))] or ["none"])

    def label():
        with serving(some_run(), sample=1, as_=rng.choice("ab")) as server:
            ask(server.url, "cards/0", {"drawn": rng.randint(1, 4)})

    def function():
        said = replies()
        return lambda prompt, images: next(text for n, text in said.items() if n in prompt)

    return [
        lambda: fill(**replies()),
        lambda: [file.unlink() for file in sorted(Path("D").glob("*")) if rng.random() < 0.7],
        lambda: shutil.rmtree("D", ignore_errors=True),
        lambda: table(**replies()),
        lambda: Path("predictions.jsonl").unlink(missing_ok=True),
        *[lambda: run("folder:D", **options())] * 3,
        *[lambda: run("replies:predictions.jsonl", **options())] * 2,
        lambda: run(function(), **options()),
        lambda: provise.rescore(some_run(), out=rng.choice(["again", "two"]), progress=False),
        lambda: provise.audit(some_run()),
        lambda: provise.export("bench", out=some_run()),
        lambda: provise.report(some_run(), out=some_run()),
        label,
    ]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_commands_in_any_order_lose_nothing(seed):
    rng = random.Random(seed)
    fill(q0="3", q1="4")
    table(q0="4", q2="3")
    choices, before = commands(rng), set()
    for _ in range(60):
        with suppress(provise.InputError):
            rng.choice(choices)()
        assert before <= (before := stored())
    assert len(before) > 10
