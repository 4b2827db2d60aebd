"""Where the authors' rules and our parsers read the same drawings differently."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from provise.core.answers import PLACE_KINDS
from provise.core.samples import Question
from provise.reports.formats import number
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.section import Section, counted, sentence
from provise.reports.shown_answers import shown
from provise.reports.table import Cell, CsvRow, Line, Table
from provise.reviews.reviewed_run import reply_file
from provise.store.records import Result

_SORTS = "only theirs answers", "only ours answers", "answers differ"


@dataclass(frozen=True)
class ReadTwice:
    question: Question
    paper: Result
    ours: Result

    @property
    def sort(self) -> str:
        if self.ours.prediction is None:
            return _SORTS[0]
        return _SORTS[1] if self.paper.prediction is None else _SORTS[2]

    def words(self, answer: object) -> str:
        return str(found["words"]) if (found := shown(answer, self.question)) else ""

    def record(self) -> CsvRow:
        record = self.paper.model_dump(include={"id", "repeat", "task"})
        record["truth"] = self.words(self.paper.truth)
        for name, result in (("paper", self.paper), ("ours", self.ours)):
            record[f"{name}_outcome"] = result.outcome
            record[f"{name}_read"] = self.words(result.prediction) or result.reason
        return record


def two_readings(board: Leaderboard) -> Iterator[Section]:
    def read(by: str) -> list[ReportedRun]:
        return [r for r in board.runs if any(t.reading == by for t in r.record.tasks.values())]

    for paper, ours in product(read("paper"), read("ours")):
        if paper.record.model == ours.record.model and (pairs := _same_drawings(paper, ours)):
            yield _section(paper, ours, pairs)


def _drawing(run: ReportedRun, result: Result) -> Path | None:
    path = reply_file(run.folder, result.reply)
    return path if path and result.outcome != "error" and path.is_file() else None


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
                pairs.append(ReadTwice(questions[result.id], result, other))
    return pairs


def _differs(pair: ReadTwice) -> bool:
    paper, ours = pair.paper, pair.ours
    if paper.outcome != ours.outcome or (paper.prediction is None) != (ours.prediction is None):
        return True
    # Two readers never give a place to the same decimal, so only its outcome is compared.
    return pair.question.kind not in PLACE_KINDS and paper.prediction != ours.prediction


def _section(paper: ReportedRun, ours: ReportedRun, pairs: list[ReadTwice]) -> Section:
    differing = list(filter(_differs, pairs))

    def subset(words: str, found: list[ReadTwice]) -> str:
        return paper.subset(words, (each.paper for each in found), ours)

    sorts = {sort: subset(sort, [e for e in differing if e.sort == sort]) for sort in _SORTS}
    sizes = Counter(("task", pair.question.task) for pair in pairs)
    lines: list[Line] = []
    for (kind, name), size in (*sizes.items(), (("overall", "overall"), len(pairs))):
        counts = Counter(e.sort for e in differing if kind != "task" or e.question.task == name)
        scope = {kind: name}
        lines.append(
            {
                "task": Cell(name, total=kind != "task"),
                "their rules": Cell(number(paper.rows[kind, name].score), paper.link(**scope)),
                "our parsers": Cell(number(ours.rows[kind, name].score), ours.link(**scope)),
                "drawings": Cell(size, paper.link(**scope)),
                **{s: Cell(counts[s], paper.link(only=only, **scope)) for s, only in sorts.items()},
            }
        )
    notes = [
        f"{paper.full_label} was read by the authors' rules, and {ours.full_label} by our parsers.",
        "Points, masks and paths count as differing only where their outcomes do.",
    ]
    finding = sentence(
        "The authors' rules and our parsers disagree on {} of {}.",
        Cell(len(differing), paper.link(only=subset("read differently", differing))),
        counted(len(pairs), "drawing"),
    )
    data = [each.record() for each in differing]
    table = Table(f"readings-{paper.key}-vs-{ours.key}", lines, notes, data=data)
    return Section(f"Two readings of {paper.spec}", finding, table)
