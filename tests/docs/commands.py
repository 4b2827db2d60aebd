"""A page's commands and snippets, run as a reader would run them."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.reviewing import ask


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


def follow(page):
    assert blocks(page), page
    for language, code in blocks(page):
        execute(language, code)
