"""A results file that was cut or edited gives one clear message, and no second score."""

import json
import shutil
from pathlib import Path

import pytest

import provise
from tests.support.packages import cli, counting_package


def edited(line, **changes):
    return json.dumps(json.loads(line) | changes)


EDITS = {
    "has 2 of its run's 3 results": lambda lines: lines[:-1],
    "has 0 of its run's 3 results": lambda lines: [],
    "has two results for 'q0'": lambda lines: [lines[0], *lines[:-1]],
    "matches none of its samples": lambda lines: [edited(lines[0], id="new"), *lines[1:]],
    "disagrees with summary.json": lambda lines: [edited(lines[0], score=0.5), *lines[1:]],
}
COMMANDS = [
    ("rescore", "run", "--out", "again"),
    ("report", "run", "--out", "report"),
    ("compare", "run", "whole"),
]


@pytest.mark.parametrize("words", EDITS)
def test_every_command_says_so_and_the_same_run_mends_it(words):
    command = ("run", counting_package(), "--model", "control:oracle", "--answer", "text")
    cli(*command, "--out", "run")
    shutil.copytree("run", "whole")
    file = Path("run/results.jsonl")
    file.write_text("".join(f"{line}\n" for line in EDITS[words](file.read_text().splitlines())))
    for reading in COMMANDS:
        done = cli(*reading)
        assert (done.status, words in " ".join(done.err.split())) == (2, True), reading
    assert cli(*command, "--out", "run").status == 0
    assert provise.Run(Path("run")).results == provise.Run(Path("whole")).results
