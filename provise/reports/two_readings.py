"""Where the authors' rules and our parsers read the same drawings differently."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from provise.core.samples import Question
from provise.reports.formats import number
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.shown_answers import shown
from provise.reports.table_formats import Export, Table
from provise.store.records import Result

# Two readers never give these to the same decimal, so only their outcomes are compared.
_PLACES = ("points", "box", "mask", "polyline")
_SORTS = "only theirs answers", "only ours answers", "answers differ"
_LISTED = (
    *("id", "repeat", "task", "truth"),
    *("paper_outcome", "paper_read", "ours_outcome", "ours_read"),
)


@dataclass(frozen=True)
class ReadTwice:
    question: Question
    drawing: Path
    paper: Result
    ours: Result

    @property
    def sort(self) -> str:
        if self.ours.prediction is None:
            return _SORTS[0]
        return _SORTS[1] if self.paper.prediction is None else _SORTS[2]

    def words(self, answer: object) -> str:
        return str(found["words"]) if (found := shown(answer, self.question)) else ""

    def reading(self, result: Result) -> str:
        return self.words(result.prediction) or result.reason or ""


@dataclass(frozen=True)
class Readings:
    """One model's drawings under both readings."""

    paper: ReportedRun
    ours: ReportedRun
    by_task: dict[str, list[ReadTwice]]
    table: Export


def readings(board: Leaderboard) -> Iterator[Readings]:
    def read(by: str) -> list[ReportedRun]:
        return [r for r in board.runs if any(t.reading == by for t in r.record.tasks.values())]

    for paper, ours in product(read("paper"), read("ours")):
        if paper.record.model == ours.record.model and (pairs := _same_drawings(paper, ours)):
            by_task: dict[str, list[ReadTwice]] = {}
            for pair in filter(_differs, pairs):
                by_task.setdefault(pair.question.task, []).append(pair)
            sizes = Counter(pair.question.task for pair in pairs)
            yield Readings(paper, ours, by_task, _table(paper, ours, sizes, by_task))


def _drawing(run: ReportedRun, result: Result) -> Path | None:
    path = run.folder.path / "replies" / Path(result.reply or "").name
    return path if result.outcome != "error" and path.is_file() else None


def _same_drawings(paper: ReportedRun, ours: ReportedRun) -> list[ReadTwice]:
    """A model that was asked twice may have drawn twice, so the files themselves are compared."""
    questions = {sample.question.id: sample.question for sample in paper.benchmark.samples}
    others, pairs = {(result.id, result.repeat): result for result in ours.results}, []
    for result in paper.results:
        other = others.get((result.id, result.repeat))
        readers = paper.record.tasks[result.task].reading, ours.record.tasks[result.task].reading
        if other and readers == ("paper", "ours"):
            first, second = _drawing(paper, result), _drawing(ours, other)
            if first and second and first.read_bytes() == second.read_bytes():
                pairs.append(ReadTwice(questions[result.id], first, result, other))
    return pairs


def _differs(pair: ReadTwice) -> bool:
    paper, ours = pair.paper, pair.ours
    if paper.outcome != ours.outcome or (paper.prediction is None) != (ours.prediction is None):
        return True
    return pair.question.kind not in _PLACES and paper.prediction != ours.prediction


def _table(
    paper: ReportedRun, ours: ReportedRun, sizes: Counter[str], by_task: dict[str, list[ReadTwice]]
) -> Export:
    def line(name: str, kind: str, drawings: int, found: list[ReadTwice]) -> list[str]:
        sorts = Counter(each.sort for each in found)
        scores = (number(run.rows[kind, name].score) for run in (paper, ours))
        return [name, *scores, str(drawings), *(str(sorts[sort]) for sort in _SORTS)]

    every = [each for found in by_task.values() for each in found]
    lines = [line(name, "task", size, by_task.get(name, [])) for name, size in sizes.items()]
    lines.append(line("overall", "overall", sizes.total(), every))
    heading = ["task", "their rules", "our parsers", "drawings", *_SORTS]
    listed: Table = [list(_LISTED)]
    for each in every:
        both = (cell for r in (each.paper, each.ours) for cell in (r.outcome, each.reading(r)))
        result = each.paper
        listed.append([result.id, result.repeat, result.task, each.words(result.truth), *both])
    notes = [
        f"{paper.full_label} was read by the authors' rules, and {ours.full_label} by our parsers.",
        "Points, masks and paths count as differing only where their outcomes do.",
    ]
    name = f"readings-{paper.key}-vs-{ours.key}"
    return Export(
        name, [list(row) for row in (heading, *lines)], listed, notes, totals=[len(lines)]
    )
