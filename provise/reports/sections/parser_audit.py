"""How often the parser agrees with reviewers, and the scores by their labels."""

from collections.abc import Iterator, Mapping
from typing import Any

from provise.reports.formats import number, with_span
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.section import Section, counted, sentence
from provise.reports.table import Cell, Line, Table, figure_cell
from provise.reviews.audit import DIFFERENCES

Audit = Mapping[str, Any]
_ABOUT = (
    "The parser is the program that reads each drawing. Reviewers read a random sample of the same "
    "drawings, and the corrected score estimates the score if they had read them all."
)
_METHOD = (
    "Agreement is the percent of the labelled drawings that the parser and the reviewers read "
    "alike. Intervals are 95%. Ranks and tests use the parser's scores."
)


def audit_finding(run: ReportedRun, audit: Audit) -> str:
    if not audit["n"]:
        return f"{run.full_label} has labels, but only for drawings that were picked by hand."
    corrected = audit["corrected_overall"]
    return sentence(
        "For {}, the parser agrees with {} of {} ({}){}.",
        run.full_label,
        Cell(f"{number(audit['agreement'])}%", run.link(outcome="disputed")),
        counted(audit["n"], "label"),
        run.labelled_by,
        "" if corrected is None else f", and the corrected score is {number(corrected)}",
    )


def _cells(run: ReportedRun, own: Audit, task: str = "") -> Line:
    key, disputed = "score" if task else "overall", run.link(task=task, outcome="disputed")
    return {
        "labelled": Cell(own["n"], run.link(task=task), {"n": own["n"]}),
        "agreement (%)": figure_cell(own, "agreement", disputed),
        "parser's score": figure_cell({key: own[key]}, key, run.link(task=task), "score"),
        "corrected score": figure_cell(own, f"corrected_{key}", disputed, "corrected"),
    }


def _caveats(audit: Audit) -> Iterator[str]:
    if audit["not_blind"]:
        yield f"The reviewer saw our reading for {audit['not_blind']} of the {audit['n']} labels."
    yield from audit["warnings"]


def _by_task(run: ReportedRun, audit: Audit) -> Table:
    lines: list[Line] = []
    for task, own in (*audit["tasks"].items(), ("", audit)):
        name, kind = (task, "task") if task else ("overall", "overall")
        data = {"model": run.full_label, "figure": kind, "name": name, "labels": run.labelled_by}
        lines.append({"task": Cell(name, data=data, total=not task), **_cells(run, own, task)})
    notes = [f"{run.full_label}: {run.labelled_by}."]
    notes += [f"{count} {k}: {DIFFERENCES[k]}." for k, count in audit["kinds"].items() if count]
    for pair in audit["between_reviewers"]:
        names, share = " and ".join(pair["reviewers"]), with_span(pair, "agreement")
        notes.append(f"{names} agree with each other on {share} percent of {pair['n']}.")
    if audit["picked"]:
        notes.append(f"Picked by hand, and in none of these figures: {len(audit['picked'])}.")
    return Table(f"audit-{run.key}", lines, [*notes, *_caveats(audit)])


def parser_audit(board: Leaderboard) -> Iterator[Section]:
    if not (audits := {run: run.audit for run in board.runs if run.audit}):
        return
    lines: list[Line] = [
        {"model": Cell(run.full_label), "labels": Cell(run.labelled_by), **_cells(run, audit)}
        for run, audit in audits.items()
    ]
    folded = {f"{run.label}, by task": _by_task(run, audit) for run, audit in audits.items()}
    notes = [f"{run.label}: {note}" for run, audit in audits.items() for note in _caveats(audit)]
    data = [record for table in folded.values() for record in table.records()]
    table = Table(f"audit{board.suffix}", lines, [_METHOD, *notes], words=2, data=data)
    worst = min(audits, key=lambda run: (not audits[run]["n"], audits[run]["agreement"] or 0))
    finding = audit_finding(worst, audits[worst])
    yield Section("Does the parser read correctly?", finding, table, _ABOUT, folded=folded)
