"""A tool is plugged in, and the rest of the source knows nothing of it."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import provise
from tests.support.packages import with_plugin
from tests.support.pictures import blank, save

SOURCE = Path(provise.__file__).parent
MAY_NAME_A_TOOL = {"tools", "api", "cli", "plugin.py"}


def files_that_name_a_tool():
    files = (p for p in SOURCE.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    return [p for p in files if re.search(rb"genspace|aghi|vtl", p.read_bytes(), re.IGNORECASE)]


def test_no_generic_source_file_names_a_tool():
    places = {path.relative_to(SOURCE).parts[0] for path in files_that_name_a_tool()}
    assert "tools" in places
    assert places <= MAY_NAME_A_TOOL


def command(*arguments):
    call = [sys.executable, "-m", "provise", *arguments]
    return subprocess.check_output(call, env=with_plugin(), text=True)


def halves(level):
    return np.full((8, 8, 3), level, np.uint8) * (np.arange(8) < 4)[:, None, None]


@pytest.mark.slow
def test_a_plug_ins_tool_runs_and_is_reported():
    save("dim/a.png", halves(102))
    save("light/a.png", halves(255))
    save("light/b.png", blank())
    assert "By generator" in command("verify", "exposure", "dim", "light", "--out", "run")
    summary = json.loads(Path("run/summary.json").read_text())
    assert (summary["tool"], summary["mean"], summary["not_measured"]) == ("exposure", 0.35, 1)
    assert [own["clipped"] for own in summary["generators"].values()] == [0, 1]

    command("report", "run", "--out", "report")
    page = Path("report/index.html").read_text()
    assert "<h1>Exposure</h1>" in page
    assert re.search(r'"#gallery\?sample=dim%2Fa.png&amp;from=[\w-]+"><meter value="0.2">', page)
    with Path("report/tables/exposure-figures.csv").open() as file:
        assert [(row["generator"], row["mean"]) for row in csv.DictReader(file)] == [
            ("dim", "0.2"),
            ("light", "0.5"),
        ]
    with pytest.raises(provise.InputError, match="Install its plug-in"):
        provise.report("run", out="without")
