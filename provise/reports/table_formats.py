"""A table as CSV, Markdown and LaTeX. Text from a run stays text in each."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import groupby

Value = str | float | None
Grid = list[list[Value]]  # The first row is the heading.

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # At the start of a row, these two would be arguments of the `\\` before it.
    "*": "{*}",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
    "¶": r"\P{}",
    "≈": r"$\approx$",
    "±": r"$\pm$",
    "−": "$-$",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "Δ": r"$\Delta$",
    "ρ": r"$\rho$",
    "μ": r"$\mu$",
}
# What pdfLaTeX sets with no package: these, and the letters up to Ž that have one of these accents.
_PLAIN_LATEX = "ßøØæÆœŒłŁ°×·–—…\u2018\u2019“”"
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_LONGEST_HEADING, _LONGEST_NAME = 18, 36  # Letters on one line.
_LETTER_WIDTH = 0.55  # In ems, a little over the mean.
# With graphicx, a table that is wider than the text shrinks to fit. Without, it is left as it is.
_FITTED = r"{\providecommand{\resizebox}[3]{#3}\noindent"
_FITTED += r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{"


def _one_line(cell: Value) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", "" if cell is None else str(cell)).strip()


def _for_spreadsheet(cell: Value) -> Value:
    if not isinstance(cell, str):
        return cell
    # Some locales split at a semicolon, so a formula could also start after one.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])", r"\1'", _one_line(cell))


def as_csv(table: Grid) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_for_spreadsheet, row) for row in table)
    return text.getvalue()


def _markdown(cell: Value) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~$!#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", _one_line(cell))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(table: Grid, notes: Sequence[str] = ()) -> str:
    heading, *body = ("| " + " | ".join(map(_markdown, row)) + " |" for row in table)
    lines = [heading, "|" + "---|" * len(table[0]), *body]
    return "\n".join([*lines, *(f"\n{_markdown(note)}" for note in notes)]) + "\n"


def _in_pdflatex(character: str) -> bool:
    accented = character <= "ž" and _ACCENTED.fullmatch(unicodedata.normalize("NFD", character))
    return character.isascii() or character in _LATEX or character in _PLAIN_LATEX or bool(accented)


def _latex(cell: Value) -> str:
    parts = []
    for known, run in groupby(unicodedata.normalize("NFC", _one_line(cell)), _in_pdflatex):
        text = "".join(run)
        if known:
            parts += [_LATEX.get(character, character) for character in text]
        else:  # It would stop pdfLaTeX, so only XeLaTeX and LuaLaTeX are given it.
            codes = " ".join(f"U+{ord(character):04X}" for character in text)
            parts.append(rf"{{\ifdefined\Umathchar{{}}{text}\else({codes})\fi}}")
    return re.sub("-(?=-)", "-{}", "".join(parts)).replace("–", "--")  # Hyphens make no dash.


def _boxed(cell: Value, longest: int, left: bool, anchor: str) -> str:
    """A long name takes several lines, or the whole table would shrink to make room for it."""
    text = _one_line(cell)
    if len(text) <= longest:
        return _latex(text)
    width = _LETTER_WIDTH * max(longest, *map(len, re.split("[ -]", text)))
    ragged = r"\raggedright" if left else r"\raggedleft"
    return rf"\parbox[{anchor}]{{{width:.0f}em}}{{{ragged}\strut{{}}{_latex(text)}\strut}}"


def _latex_row(row: Sequence[Value], words: int) -> str:
    names = [_boxed(cell, _LONGEST_NAME, left=True, anchor="t") for cell in row[:words]]
    figures = [_latex(re.sub(r"(?<!\w)-(?=\d)", "−", _one_line(cell))) for cell in row[words:]]
    return " & ".join([*names, *figures]) + r" \\"


def as_latex(
    table: Grid, notes: Sequence[str] = (), words: int = 1, totals: Collection[int] = ()
) -> str:
    heading = (_boxed(cell, _LONGEST_HEADING, n < words, "b") for n, cell in enumerate(table[0]))
    lines = [
        r"% Needs \usepackage{booktabs}, and graphicx to shrink a wide table.",
        rf"{_FITTED}\begin{{tabular}}{{{('l' * words).ljust(len(table[0]), 'r')}}}",
        r"\toprule",
        " & ".join(heading) + r" \\",
    ]
    for number, row in enumerate(table[1:], 1):
        if number == 1 or (number in totals and number - 1 not in totals):
            lines.append(r"\midrule")
        lines.append(_latex_row(row, words))
    lines += [r"\bottomrule", r"\end{tabular}}}\par\smallskip"]
    lines += [rf"{{\footnotesize\noindent {_latex(note)}\par}}" for note in notes]
    return "\n".join(lines) + "\n"
