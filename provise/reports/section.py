"""A section of the report: what it found, in one sentence, and the table that shows it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from markupsafe import Markup

from provise.reports.formats import number
from provise.reports.leaderboard import Leaderboard
from provise.reports.table import Cell, Table

Panels = Sequence[Sequence[Cell]]  # For each task, level or value: every run's score.


@dataclass(frozen=True)
class Plot:
    name: str  # The stem of its files.
    title: str
    finding: str
    panels: Panels = ()  # With none, it is the plot of each run's outcomes.
    prefix: str = ""  # Of each panel's title in the files.


@dataclass(frozen=True)
class Section:
    title: str
    finding: str  # Plain text, or a `sentence` with links.
    table: Table | None = None
    about: str = ""  # What is compared, and what the section's words mean.
    points: Sequence[str] = ()
    folded: Mapping[str, Table] = field(default_factory=dict)  # Further tables, by their titles.
    plots: Sequence[Plot] = ()  # For the view Plots.

    def files(self) -> Iterator[tuple[str, str]]:
        for table in filter(None, (self.table, *self.folded.values())):
            yield from table.files()


def sentence(template: str, *values: object) -> Markup:
    """Fills each `{}` of our own template. A `Cell` becomes a link, and all else stays text."""
    return Markup(template).format(*values)


def listed(items: Iterable[str | Cell]) -> Markup:
    *others, last = items
    return (
        sentence("{} and {}", Markup(", ").join(others), last) if others else sentence("{}", last)
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def highest_and_lowest(board: Leaderboard, panels: Panels, noun: str) -> str:
    """The finding of a table or plot that has a score for each task, level or value."""
    runs, means = board.contenders, []
    for panel in panels:
        cells = [cell for cell in panel if cell.run in runs]
        rows = [cell.row for cell in cells if cell.row and cell.row.score is not None]
        if len(rows) == len(runs):
            mean, row = fmean(row.score or 0 for row in rows), rows[0]
            # The same filters, for every run.
            link = re.sub(r"model=[^&]*&?", "", cells[0].link) if len(runs) > 1 else cells[0].link
            means.append((mean, Cell(number(mean), link), row.name))
    if not means:
        return f"No {noun} has a score from every run."
    kind = "models" if board.models else "controls"
    who = (
        f"The score of {runs[0].full_label}"
        if len(runs) == 1
        else f"The average score of the {len(runs)} {kind}"
    )
    (low, *lowest), *_ = means = sorted(means, key=lambda each: each[0])
    high, *highest = means[-1]
    if low == high:
        where = lowest[1] if len(means) == 1 else f"every {noun}"
        return sentence("{} is {} on {}.", who, lowest[0], where)
    return sentence("{0} is highest on {2} ({1}) and lowest on {4} ({3}).", who, *highest, *lowest)
