"""All that the report shows of one leaderboard, with its tables and plots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from provise.reports.audit_section import audit_tables
from provise.reports.breakdown import Breakdown, breakdowns
from provise.reports.differences import differences
from provise.reports.leaderboard import Leaderboard
from provise.reports.paper_ranking import Standing, standing
from provise.reports.plots import outcome_plot, score_plot
from provise.reports.showing import showing_and_telling
from provise.reports.table_formats import Export, Tables
from provise.reports.tables import board_tables, breakdown_table
from provise.reports.two_readings import Readings, readings

_ANALYSES = (audit_tables, showing_and_telling, differences)


@dataclass(frozen=True)
class BoardPage:
    board: Leaderboard
    suffix: str  # What sets the files of a second benchmark apart from those of the first.
    breakdowns: Sequence[Breakdown]
    analyses: Sequence[Tables]
    standing: Standing | None
    readings: Sequence[Readings]

    def tables(self) -> Iterator[Export]:
        yield from board_tables(self.board, self.suffix)
        yield from (breakdown_table(self.board, own, self.suffix) for own in self.breakdowns)
        for tables in self.analyses:
            yield tables.main
            yield from tables.further.values()
        yield from (own.table for own in (self.standing, *self.readings) if own)

    def plots(self) -> Iterator[tuple[str, str]]:
        """Each one's SVG, by the stem of its files."""
        board, suffix = self.board, self.suffix
        shown = {"overall": ("overall", "official"), "levels": ("level",), "tasks": ("task",)}
        for name, kinds in shown.items():
            if rows := board.rows(*kinds):
                yield name + suffix, score_plot(board, board.lines(rows))
        yield f"outcomes{suffix}", outcome_plot(board)
        for own in self.breakdowns:
            yield own.name + suffix, score_plot(board, own.lines, f"{own.field}: ")


def board_pages(boards: Sequence[Leaderboard], fields: Sequence[str]) -> list[BoardPage]:
    ranked = [board for board in boards if not board.only_measures]
    pages = []
    for number, (board, own) in enumerate(zip(ranked, breakdowns(ranked, fields), strict=True), 1):
        suffix = f"-{number}" if number > 1 else ""
        analyses = [tables for analyse in _ANALYSES if (tables := analyse(board, suffix))]
        paper = standing(board, suffix), list(readings(board))
        pages.append(BoardPage(board, suffix, own, analyses, *paper))
    return pages
