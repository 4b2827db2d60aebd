"""Every command and snippet, as a reader would run it. The hosted models are a stand-in."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import provise
from tests.docs.commands import blocks, follow
from tests.docs.generated import DOCS
from tests.support import apis
from tests.support.servers import starred

pytestmark = pytest.mark.slow


def test_the_tutorial_from_start_to_end(server):
    server.key = None
    drawing = apis.images_reply(starred(None, None), None)
    server.respond = lambda call: drawing if call.draws else None
    follow(DOCS / "tutorial.md")
    follow(DOCS / "new-protocol.md")
    scores = {name: provise.Run(f"runs/{name}").overall for name in ("oracle", "copy")}
    assert scores == {"oracle": 100, "copy": 0}
    assert {result["outcome"] for result in provise.Run("runs/mine").results} == {"no_answer"}
    assert [result["protocol"] for result in provise.Run("runs/flare").results] == [
        *("counting", "counting", "relation_choice", "plan_view", "arrow_choice", "choice_slots")
    ]
    assert provise.Run("runs/box-oracle").overall >= 95
    assert provise.Run("runs/demo/oracle").overall >= 99.9
    assert provise.audit("runs/noisy")["n"] == 6
    assert Path("paper/tables/leaderboard.tex").is_file()
    assert list(Path("paper/plots").glob("*.pdf"))


def test_the_page_on_python(capsys):
    names = {}
    for _, code in blocks(DOCS / "python.md"):
        exec(code, names)
    assert (names["run"].complete, len(names["frame"])) == (True, 5)
    assert names["reward"] in (0, 1)
    assert "\n100.0\n" in capsys.readouterr().out


def test_the_example_notebook(monkeypatch, tmp_path):
    for folder in ("JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(folder, str(tmp_path / folder))
    notebook = nbformat.read(DOCS.parent / "examples/notebook.ipynb", as_version=4)
    NotebookClient(notebook).execute()
    outputs = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", ())]
    assert any("95% interval" in output.get("text/html", "") for output in outputs)
    assert any("image/png" in output for output in outputs)
