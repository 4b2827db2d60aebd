"""How each model fails: its drawn states against the true ones."""

from collections.abc import Iterator, Sequence
from typing import get_args

from provise.reports.formats import number
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.section import Section, counted, sentence
from provise.reports.table import Cell, Line, Table, figure_cell, name_cell, rounded
from provise.reports.true_state import FLAWS
from provise.store.records import Flaw, Result

_ABOUT = (
    "Where the scene's true geometry is known, each drawing is also compared with it. An answer is "
    "right by luck if its label is right and its drawing is false, as with the right number of "
    "stars in the wrong places. The faithful score counts such answers as wrong."
)
_NOTES = (
    "The columns after the faithful score count drawings. Each false drawing has one flaw, whether "
    "its answer is right or wrong.",
    "An answer that could not be checked keeps its score in the faithful score.",
)


def _checked(run: ReportedRun) -> list[Result]:
    return [result for result in run.results if result.faithful is not None]


def _lucky(results: Sequence[Result]) -> list[Result]:
    return [r for r in results if r.outcome == "correct" and r.faithful is False]


def _line(run: ReportedRun, flaws: Sequence[Flaw], task: str = "") -> Line:
    figures, checked = run.summary["tasks"][task] if task else run.summary, _checked(run)
    score, link = figures["score" if task else "overall"], run.link(task=task)

    def count(words: str, results: Sequence[Result]) -> Cell:
        size = sum(task in ("", result.task) for result in results)
        return Cell(size, run.link(task=task, only=run.subset(words, results)) if size else "")

    return {
        "model": name_cell(run),
        **({"task": Cell(task)} if task else {}),
        "score": Cell(number(score), link, {"score": rounded(score)}),
        "faithful score": figure_cell(figures, "faithful_score", link),
        "checked": count("checked against the true state", checked),
        "right by luck": count("right by luck", _lucky(checked)),
        **{
            FLAWS[flaw]: count(FLAWS[flaw], [r for r in checked if r.flaw == flaw])
            for flaw in flaws
        },
    }


def _finding(runs: Sequence[ReportedRun]) -> str:
    run = max(runs, key=lambda run: len(_lucky(run.results)) / len(run.results))
    checked = _checked(run)
    if not (lucky := _lucky(checked)):
        return "No right answer that could be checked was luck: each shows the true state."
    right = [result for result in checked if result.outcome == "correct"]
    return sentence(
        "{} is right by luck in {} of its {}: they give the right label but do not show the true "
        "scene, so its score of {} falls to a faithful score of {}.",
        run.full_label,
        Cell(f"{len(lucky):,}", run.link(only=run.subset("right by luck", lucky))),
        Cell(
            counted(len(right), "checked right answer"),
            run.link(only=run.subset("checked and right", right)),
        ),
        Cell(number(run.overall.score), run.link()),
        Cell(number(run.summary["faithful_score"]), run.link()),
    )


def flaws(board: Leaderboard) -> Iterator[Section]:
    if not (runs := [run for run in board.runs if run.summary.get("checked")]):
        return
    seen = {result.flaw for run in runs for result in run.results}
    found = [flaw for flaw in get_args(Flaw) if flaw in seen]
    by_task = [
        _line(run, found, task)
        for run in runs
        for task, figures in run.summary["tasks"].items()
        if figures["checked"]
    ]
    yield Section(
        "Right for the right reason",
        _finding([run for run in runs if run in board.models] or runs),
        Table(f"faithful{board.suffix}", [_line(run, found) for run in runs], _NOTES),
        _ABOUT,
        folded={"For each task": Table(f"faithful-tasks{board.suffix}", by_task, words=2)},
    )
