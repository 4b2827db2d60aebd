"""A leaderboard's runs among the rows that the paper published, where they are comparable."""

from collections.abc import Sequence
from dataclasses import dataclass

from provise.paper.published import Published, obstacles, published_for, remaining_differences
from provise.reports.formats import span
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.table_formats import Export, Table


@dataclass(frozen=True)
class _Line:
    name: str
    kind: str
    scores: Sequence[float | None]  # The overall one first, to the table's two decimals.
    interval: Sequence[float] | None = None
    ours: bool = False

    @property
    def overall(self) -> float:
        return self.scores[0] or 0


@dataclass(frozen=True)
class Standing:
    """With no run to rank, `table` has only the best published row of each kind."""

    table: Export
    places: list[str]  # In words, for each run that is ranked.
    unranked: list[str]


def standing(board: Leaderboard, suffix: str) -> Standing | None:
    if not (paper := published_for(board.record.benchmark)):
        return None
    ranked, unranked = [], []
    for run in board.models:
        if found := obstacles(paper, run.folder, run.benchmark.samples, run.results):
            unranked.append(f"{run.label} is not comparable: {'; '.join(found)}.")
        else:
            ranked.append(run)
    theirs, ours = [_Line(*row) for row in paper.rows], [_line(paper, run) for run in ranked]
    notes = [f"The published figures are for the whole benchmark, from {paper.source}."]
    if ranked:
        notes += ["Ranks follow the overall score, however close.", *paper.differences]
    else:
        best = {line.kind: line for line in reversed(theirs)}
        theirs = [line for line in theirs if line is best[line.kind]]
        notes.append("These are the best of each kind.")
    for run in ranked:
        said = remaining_differences(paper, run.folder, run.results)
        notes += [f"{run.label}: {words}" for words in said]
    table = _table(f"published{suffix}", paper.columns, [*theirs, *ours], notes)
    return Standing(table, [_place(line, theirs) for line in ours], unranked)


def _line(paper: Published, run: ReportedRun) -> _Line:
    scores = {name: row.score for (kind, name), row in run.rows.items() if kind != "task"}
    rounded = [None if (own := scores.get(c)) is None else round(own, 2) for c in paper.columns]
    return _Line(run.label, run.role, rounded, run.overall.interval, ours=True)


def _rank(line: _Line, others: Sequence[_Line]) -> int:
    return 1 + sum(other.overall > line.overall for other in others if other.kind != "people")


def _place(line: _Line, theirs: Sequence[_Line]) -> str:
    peers = [other for other in theirs if other.kind == line.kind]
    words = (
        f"{line.name} scores {line.overall:.2f}. Beside the {len(peers)} published generators, "
        f"it ranks {_rank(line, peers)} of {len(peers) + 1}."
    )
    if not line.interval:
        return words
    within = sum(line.interval[0] <= other.overall <= line.interval[1] for other in peers)
    return f"{words} Its 95% interval, {span(line.interval)}, holds {within} of their scores."


def _table(name: str, columns: Sequence[str], lines: Sequence[_Line], notes: list[str]) -> Export:
    lines = sorted(lines, key=lambda line: -line.overall)
    heading = "model", "kind", "from", "rank", *columns
    for_people: Table = [list(heading)]
    for_programs: Table = [[*heading, "overall_low", "overall_high"]]
    ranking = any(line.ours for line in lines)
    for line in lines:
        rank = _rank(line, lines) if ranking and line.kind != "people" else None
        words = line.name, line.kind, "this report" if line.ours else "the paper"
        scores = ["–" if score is None else f"{score:.2f}" for score in line.scores]
        scores[0] += f" ({span(line.interval)})" if line.interval else ""
        for_people.append([*words, str(rank or "–"), *scores])
        ends = [round(end, 2) for end in line.interval] if line.interval else [None, None]
        for_programs.append([*words, rank, *line.scores, *ends])
    ours = [number for number, line in enumerate(lines, 1) if line.ours]
    return Export(name, for_people, for_programs, notes, words=3, totals=ours)
