import csv
import io
import shutil
import subprocess
from pathlib import Path

import pytest

import provise
from provise.reports.table_formats import as_csv, as_latex, as_markdown
from tests.support.pictures import disc, save
from tests.support.scored import scored_run


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \r\n=1", "\uff1d1"])
def test_text_is_never_a_formula_and_numbers_stay_numbers(text):
    ((cell, number, nothing),) = csv.reader(io.StringIO(as_csv([[text, -1.5, None]])))
    assert (cell, number, nothing) == (f"'{text.strip()}", "-1.5", "")


def test_no_formula_starts_after_a_semicolon():
    assert as_csv([["a;=1"]]) == "a;'=1\r\n"


def test_text_is_never_markdown():
    row = as_markdown([["h"], ["a|b\n<i>*c* [d](https://e) &lt;"]]).splitlines()[2]
    assert row == r"| a\|b &lt;i&gt;\*c\* \[d\](https\://e) &amp;lt; |"


def test_text_is_never_latex():
    row = as_latex([["h", "i"], [r"[1] \input{x} 5% a_b & $", "1–2†"]]).splitlines()[5]
    assert row == r"{[}1] \textbackslash{}input\{x\} 5\% a\_b \& \$ & 1--2\dag{} \\"


def test_hyphens_stay_hyphens_in_a_name_and_are_minus_signs_in_a_figure():
    row = as_latex([["h", "i"], ["a--b -1", "-1.5 to -0.5"]]).splitlines()[5]
    assert row == r"a-{}-b -1 & $-$1.5 to $-$0.5 \\"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
@pytest.mark.parametrize("packages", ["booktabs", "booktabs,graphicx"])
def test_every_latex_table_compiles_and_with_graphicx_fits_the_page(packages):
    odd = r"[*] 通义 🙂 é ą $x^2$ \input{x} 5% a_b & #"
    runs = [scored_run(out, {odd: "+-!", "size": "++"}, metadata={"é_#": odd}) for out in "abc"]
    save("one/a.png", disc())
    provise.report(*runs, provise.verify("vtl", "one"), out="out", by="é_#")
    letters = [[chr(code), "1"] for code in (*range(0x21, 0x250), *range(0x2010, 0x2030))]
    Path("out/tables/letters.tex").write_text(as_latex([["a-long-name-" * 9] * 2, *letters]))
    tables = sorted(Path("out/tables").glob("*.tex"))
    body = "\n\n".join(rf"\input{{{table}}}" for table in tables)
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert (done.returncode, len(tables)) == (0, 11), done.stdout
    assert ("Overfull \\hbox" in done.stdout) == ("graphicx" not in packages), done.stdout
