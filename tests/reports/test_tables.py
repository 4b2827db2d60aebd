import csv
import io

import pytest

from provise.reports.tables import as_csv, as_latex, as_markdown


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
