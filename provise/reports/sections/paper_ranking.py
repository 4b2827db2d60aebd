"""A leaderboard's runs among the rows that the paper published, where they are comparable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from provise.paper.published import Published, obstacles, published_for, remaining_differences
from provise.reports.formats import span
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.section import Section
from provise.reports.table import Cell, Line, Table, ends, rounded


@dataclass(frozen=True)
class _Ranked:
    name: str
    kind: str
    scores: Sequence[float | None]  # The overall one first, to the table's two decimals.
    interval: Sequence[float] | None = None
    link: str = ""  # Only a run of this report has one.

    @property
    def overall(self) -> float:
        return self.scores[0] or 0


def paper_ranking(board: Leaderboard) -> Iterator[Section]:
    """With no run to rank, the table has only the best published row of each kind."""
    if not (paper := published_for(board.record.benchmark)):
        return
    ranked, unranked = [], []
    for run in board.models:
        if found := obstacles(paper, run.folder, run.benchmark.samples, run.results):
            unranked.append(f"{run.label} is not comparable: {'; '.join(found)}.")
        else:
            ranked.append(run)
    theirs, ours = [_Ranked(*row) for row in paper.rows], [_entry(paper, run) for run in ranked]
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
    table = _table(f"published{board.suffix}", paper.columns, [*theirs, *ours], notes)
    findings = [*(_place(line, theirs) for line in ours), *unranked]
    finding, *points = findings or ["These runs are controls, so they are not comparable."]
    yield Section("Beside the paper's scores", finding, table, points=points)


def _entry(paper: Published, run: ReportedRun) -> _Ranked:
    scores = {name: row.score for (kind, name), row in run.rows.items() if kind != "task"}
    own = [rounded(scores.get(column), 2) for column in paper.columns]
    return _Ranked(run.label, run.role, own, run.overall.interval, link=run.link())


def _rank(line: _Ranked, others: Sequence[_Ranked]) -> int:
    return 1 + sum(other.overall > line.overall for other in others if other.kind != "people")


def _place(line: _Ranked, theirs: Sequence[_Ranked]) -> str:
    peers = [other for other in theirs if other.kind == line.kind]
    words = (
        f"{line.name} scores {line.overall:.2f}. Beside the {len(peers)} published generators, "
        f"it ranks {_rank(line, peers)} of {len(peers) + 1}."
    )
    if not line.interval:
        return words
    within = sum(line.interval[0] <= other.overall <= line.interval[1] for other in peers)
    return f"{words} Its 95% interval, {span(line.interval)}, holds {within} of their scores."


def _table(name: str, columns: Sequence[str], entries: list[_Ranked], notes: list[str]) -> Table:
    ranking, lines = any(entry.link for entry in entries), list[Line]()
    for entry in sorted(entries, key=lambda entry: -entry.overall):
        rank = _rank(entry, entries) if ranking and entry.kind != "people" else None
        line: Line = {
            "model": Cell(entry.name, total=bool(entry.link)),
            "kind": Cell(entry.kind),
            "from": Cell("this report" if entry.link else "the paper"),
            "rank": Cell(rank or "–", entry.link, {"rank": rank}),
        }
        for column, score in zip(columns, entry.scores, strict=True):
            text, data = "–" if score is None else f"{score:.2f}", {column: score}
            if column == "overall":
                text += f" ({span(entry.interval)})" if entry.interval else ""
                data |= ends(entry.interval, "overall_", places=2)
            line[column] = Cell(text, entry.link, data)
        lines.append(line)
    return Table(name, lines, notes, words=3)
