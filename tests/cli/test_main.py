import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import provise
from tests.support.packages import cli, counting_package, record, scene, write_package
from tests.support.servers import with_stars


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "provise", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "cv2", "pydantic", "openai", "scipy"}


def test_every_public_name_exists():
    assert all(getattr(provise, name) for name in provise.__all__)


@pytest.mark.slow
def test_the_demo_says_what_it_is_and_what_comes_next(monkeypatch):
    monkeypatch.setattr("provise.api.demo._PER_TASK", 1)
    done = cli("demo", "--out", "demo")
    assert done.status == 0
    assert "controls, not models" in done.out
    assert done.out.strip().splitlines()[-1].strip().startswith("provise run synth")
    assert Path("demo/report/index.html").resolve().as_uri() in done.out
    assert "control:noisy" in Path("demo/report/index.html").read_text()
    assert "The lucky control gave" in done.out
    assert "not validated" not in done.err
    assert "control:lucky is right by luck in" in Path("demo/report/index.html").read_text()
    assert provise.Run(Path("demo/copy")).overall == 0


def test_the_closing_table_has_tasks_levels_and_users_text_as_text():
    bench = write_package("bench", [record(), record("q2", task="[bold]x\x1b[2J")])
    out = cli("run", bench, "--model", "control:oracle").out
    rows = [line.split() for line in out.splitlines()]
    assert ["perception", "100.0≈", "20.7–100.0", "100.0", "1", "0", "0"] in rows
    assert ["overall", "100.0≈", "20.7–100.0", "100.0", "2", "0", "0"] in rows
    assert "a control, not a model" in out
    assert "[bold]x" in out
    assert "\x1b" not in out


def closing_lines(out):
    """What follows the table."""
    return [line for line in out.split(" overall ")[-1].splitlines()[1:] if line.strip()]


def test_a_run_ends_with_its_three_most_important_notes_and_the_next_command():
    bench = write_package("bench", [record(f"q{n}") for n in range(8)])
    Path("drawn").mkdir()
    for number in range(6):
        Image.fromarray(scene()).save(f"drawn/q{number}.png")
    done = cli("run", bench, "--model", "folder:drawn", "--out", "my run", "--shard", "1/1")
    errors, shard, unreadable, following = closing_lines(done.out)
    assert errors.startswith("* Incomplete: 2 of 8")
    assert "only shard" in shard
    assert "6 of 8 replies had no readable answer" in unreadable
    assert provise.Run("my run").results[0]["reason"] in unreadable
    assert following == "To see each answer and more notes: provise report 'my run'"


def test_a_run_with_nothing_to_note_ends_with_the_next_command_alone():
    records = [record(f"q{n}", answer=n % 5 + 1) for n in range(10)]
    for number, each in enumerate(records):
        Image.fromarray(scene()[number:]).save(path := Path(f"{number}.png").resolve())
        each["input"] = {"media": [str(path)]}
    bench = write_package("bench", records)
    out = cli("run", bench, "--model", "control:oracle", "--out", "run", "--allow-outside").out
    assert closing_lines(out) == ["To see each answer: provise report run"]


@pytest.mark.parametrize(
    "what", ["protocols", "components", "painters", "metrics", "benchmarks", "models"]
)
def test_list(what):
    entries = cli("list", what, "--json").json[what]
    assert entries == provise.list_(what)
    assert all(entry["description"] for entry in entries)
    assert entries[0]["name"] in cli("list", what).out


def test_parse_reads_a_drawing_and_shows_its_steps():
    Image.fromarray(scene()).save("source.png")
    Image.fromarray(with_stars(scene(), 4)).save("drawn.png")
    arguments = ["parse", "counting", "--source", "source.png", "--drawn"]
    reading = cli(*arguments, "drawn.png", "--json").json
    assert reading["prediction"] == 4
    pictures = [step["picture"] for step in reading["steps"] if step["picture"]]
    assert pictures
    assert all(Image.open(picture).width > 100 for picture in pictures)
    assert 'Read: "B"' in cli(*arguments, "drawn.png", "--choice", "2", "--choice", "4").out
    unchanged = cli(*arguments, "source.png")
    assert (unchanged.status, "no_answer: " in unchanged.out) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run bench --model opnai:x", "Did you mean 'openai'"),
        ("run bench --model gpt", "PROVIDER:NAME"),
        ("run bench --model control:perfect", "unknown control"),
        ("run bench --model control:noisy,gues=1", "`gues` is not known"),
        ("run bench --model control:noisy,guess", "KEY=VALUE"),
        ("run bench --model folder:nowhere", "not a folder"),
        ("run nowhere --model control:copy", "no benchmark at nowhere"),
        ("run synth,per_task=many --model control:copy", "per_task"),
        ("run synth --task dept --model control:copy", "Did you mean 'depth'"),
        ("run bench --model control:copy --limit 0", "at least 1"),
        ("run bench --model control:copy --repeats 0", "at least 1"),
        ("run bench --model control:copy --route counting", "KEY=VALUE"),
        ("run bench --model control:copy --protocols nowhere", "holds no protocol"),
        ("parse countin --source a --drawn b", "Did you mean 'counting'"),
        ("parse counting --source a.png --drawn b", "a.png does not exist"),
        ("parse trajectory --source bench/assets/0.png --drawn b", "start_point"),
        ("run synth", "--model"),
        ("run bench --model control:copy --answer text --route a=b", "not for --answer text"),
        ("merge bench --out bench", "one of the shards"),
        ("list things", "Known: benchmarks"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(arguments, message):
    counting_package()
    done = cli(*arguments.split(), "--json")
    assert (done.status, done.json["exit_status"]) == (2, 2)
    assert message in done.err
    assert [path.name for path in Path().iterdir()] == ["bench"]
