"""The sections of a leaderboard, in the order of the page.

To add one, write a function that takes a `Leaderboard` and yields a `Section`, and list it here.
The page, the links to samples, and the CSV, Markdown and LaTeX files all follow from that.
"""

from provise.reports.leaderboard import Leaderboard
from provise.reports.section import Section
from provise.reports.sections.breakdown import by_field
from provise.reports.sections.caveats import caveats
from provise.reports.sections.differences import differences
from provise.reports.sections.flaws import flaws
from provise.reports.sections.paper_ranking import paper_ranking
from provise.reports.sections.parser_audit import parser_audit
from provise.reports.sections.score_tables import by_task, costs, leaderboard
from provise.reports.sections.showing import showing_and_telling
from provise.reports.sections.two_readings import two_readings

_SECTIONS = (
    leaderboard,
    by_task,
    flaws,
    paper_ranking,
    two_readings,
    by_field,
    parser_audit,
    showing_and_telling,
    differences,
    costs,
    caveats,
)


def sections_of(board: Leaderboard) -> list[Section]:
    return [section for make in _SECTIONS for section in make(board)]
