"""Every command and snippet, as a reader would run it. The hosted models are a stand-in."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import provise
from tests.docs.generated import DOCS
from tests.support import apis
from tests.support.reviewing import ask
from tests.support.servers import starred


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```(sh|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def label_all_as_no_answer(url):
    for number in range(ask(url, "state").json["total"]):
        ask(url, f"cards/{number}", {"drawn": None})
    ask(url, "finish", {})


def execute(language, code):
    command = ["bash", "-euc", code] if language == "sh" else [sys.executable, "-c", code]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            print(line, end="")
            if address := re.search(r"http://127\.0\.0\.1:\S+", line):
                label_all_as_no_answer(address[0])
    assert process.returncode == 0, code


def test_the_tutorial_from_start_to_end(server):
    server.key = None
    drawing = apis.images_reply(starred(None, None), None)
    server.respond = lambda call: drawing if call.draws else None
    pages = sorted(DOCS.glob("tutorial/*.md"))
    for page in pages:
        assert blocks(page), page
        for language, code in blocks(page):
            execute(language, code)
    assert len(pages) == 6
    scores = {name: provise.Run(f"runs/{name}").overall for name in ("quiz-oracle", "quiz-copy")}
    assert scores == {"quiz-oracle": 100, "quiz-copy": 0}
    assert [result["protocol"] for result in provise.Run("runs/quiz-flare").results] == [
        *("counting", "counting", "relation_choice", "plan_view", "arrow_choice", "choice_slots")
    ]
    assert provise.Run("runs/box-oracle").overall >= 95
    assert provise.Run("runs/demo/oracle").overall >= 99.9
    assert provise.audit("runs/flare")["n"] == 10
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
