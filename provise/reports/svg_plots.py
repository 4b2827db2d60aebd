"""The report's plots as SVG, sized for a paper's page. Lengths are in points."""

import textwrap
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from provise.reports.leaderboard import Leaderboard
from provise.reports.rendering import render
from provise.reports.score_rows import OUTCOMES, used_marks
from provise.reports.section import Plot

_TEMPLATES = Path(__file__).with_name("svg")
_WIDTH = 468  # 6.5 inches, the text of a letter page.
_FONT_SIZE, _LINE_HEIGHT = 8, 9.5
_LABEL_WIDTH = 140
_LEAST_ROW = 14
_MOST_COLUMNS = 3


def _width(text: str) -> float:
    """A little over its width in Helvetica, as the reader's font is not known."""

    def ems(letter: str) -> float:
        if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.34 if letter in " .,:;/-()fijlrt" else 0.76 if letter.isupper() else 0.58

    return _FONT_SIZE * sum(map(ems, text))


def wrapped(text: str, width: float) -> list[str]:
    """The whole text in lines that fit, without the characters that XML forbids."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    tries = (textwrap.wrap(text, letters) for letters in range(int(width) // 2, 0, -1))
    return next((lines for lines in tries if all(_width(ln) <= width for ln in lines)), [text])


@dataclass(frozen=True)
class _RunName:
    """A run's name beside its row. `y` is the row's middle."""

    lines: list[str]
    role: str
    y: float


def _render(template: str, board: Leaderboard, **values: object) -> str:
    labels, height = [], 0.0
    for run in board.runs:
        lines = wrapped(run.full_label, _LABEL_WIDTH)
        row = max(_LEAST_ROW, len(lines) * _LINE_HEIGHT + 4)
        labels.append(_RunName(lines, run.role, height + row / 2))
        height += row
    left = 10 + max((_width(line) for label in labels for line in label.lines), default=0)
    return render(
        _TEMPLATES / template,
        labels=labels,
        left=round(left),
        rows_height=height,
        wrapped=wrapped,
        WIDTH=_WIDTH,
        FONT_SIZE=_FONT_SIZE,
        LINE_HEIGHT=_LINE_HEIGHT,
        **values,
    )


def as_svg(board: Leaderboard, plot: Plot) -> str:
    if not plot.panels:
        return _outcomes(board)
    panels = [[cell.row for cell in panel if cell.row] for panel in plot.panels]
    marks = used_marks(row for panel in panels for row in panel)
    key = [line for m, words in marks.items() for line in wrapped(f"{m} {words}.", _WIDTH)]
    columns = 2 if len(panels) == 4 else min(len(panels), _MOST_COLUMNS)
    return _render("scores.svg", board, panels=panels, columns=columns, key=key, prefix=plot.prefix)


def _outcomes(board: Leaderboard) -> str:
    counts = [{name: run.summary[name] for name in OUTCOMES} for run in board.runs]
    shown = {name: w for name, (_, w) in OUTCOMES.items() if any(own[name] for own in counts)}
    return _render("outcomes.svg", board, counts=counts, outcomes=shown)


def as_pdf(svg: str) -> bytes:
    """With its fonts embedded, as publishers ask."""
    from vl_convert import svg_to_pdf

    return svg_to_pdf(svg)
