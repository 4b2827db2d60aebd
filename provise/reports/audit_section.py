"""The audits of a leaderboard's runs, as tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from provise.reports.formats import with_span
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.table_formats import Cell, Export, Tables, table_of
from provise.reports.tables import with_ends
from provise.reviews.audit import DIFFERENCES

Audit = Mapping[str, Any]
_METHOD = (
    "Agreement is the percent of the labelled drawings that the parser and the reviewers read "
    "alike. The corrected score is the parser's, moved by what the labels show. Each has its 95% "
    "interval. Ranks and tests use the parser's scores."
)
_HEADING = (
    *("model", "figure", "name", "n", "agreement", "agreement_low", "agreement_high", "score"),
    *("corrected", "corrected_low", "corrected_high", "labels"),
)


def _figures(audit: Audit) -> Iterator[tuple[str, Audit, str]]:
    """Each one's name, its figures, and the key of its score."""
    yield from ((name, task, "score") for name, task in audit["tasks"].items())
    yield "overall", audit, "overall"


def _cells(own: Audit, key: str) -> dict[str, str]:
    return {
        "labelled": str(own["n"]),
        "agreement (%)": with_span(own, "agreement"),
        "parser's score": with_span(own, key),
        "corrected score": with_span(own, f"corrected_{key}"),
    }


def _numbers(run: ReportedRun, audit: Audit) -> Iterator[list[Cell]]:
    for name, own, key in _figures(audit):
        kind = "task" if key == "score" else "overall"
        agreement, score = with_ends(own, "agreement"), with_ends(own, key)[0]
        corrected = with_ends(own, f"corrected_{key}")
        yield [run.full_label, kind, name, own["n"], *agreement, score, *corrected, run.labelled_by]


def _caveats(audit: Audit) -> Iterator[str]:
    if audit["not_blind"]:
        yield f"Not blind, as our reading was shown: {audit['not_blind']} of the {audit['n']}."
    yield from audit["warnings"]


def _findings(audit: Audit) -> Iterator[str]:
    for kind, count in audit["kinds"].items():
        if count:
            yield f"{count} {kind}: {DIFFERENCES[kind]}."
    for pair in audit["between_reviewers"]:
        names, share = " and ".join(pair["reviewers"]), with_span(pair, "agreement")
        yield f"{names} agree with each other on {share} percent of {pair['n']}."
    if audit["picked"]:
        yield f"Picked by hand, and in none of these figures: {len(audit['picked'])}."


def _by_task(run: ReportedRun, audit: Audit) -> Export:
    rows = [{"task": name} | _cells(own, key) for name, own, key in _figures(audit)]
    notes = [f"{run.full_label}: {run.labelled_by}.", *_findings(audit), *_caveats(audit)]
    numbers = [list[Cell](_HEADING), *_numbers(run, audit)]
    return Export(f"audit-{run.key}", table_of(rows), numbers, notes, totals={len(rows)})


def _overall(audited: Sequence[tuple[ReportedRun, Audit]], name: str) -> Export:
    rows = [
        {"model": run.full_label, "labels": run.labelled_by} | _cells(audit, "overall")
        for run, audit in audited
    ]
    caveats = [f"{run.label}: {note}" for run, audit in audited for note in _caveats(audit)]
    numbers = [list[Cell](_HEADING), *(line for own in audited for line in _numbers(*own))]
    return Export(name, table_of(rows), numbers, [_METHOD, *caveats], words=2)


def audit_tables(board: Leaderboard, suffix: str) -> Tables | None:
    if not (audited := [(run, run.audit) for run in board.runs if run.audit]):
        return None
    return Tables(
        "The parser, checked",
        _overall(audited, f"audit{suffix}"),
        {f"{run.label}, by task": _by_task(run, audit) for run, audit in audited},
        {
            f"Disagreements for {run.label}": f"#gallery?model={run.key}&outcome=disputed"
            for run, audit in audited
            if any(label["kind"] for label in (*audit["disagreements"], *audit["picked"]))
        },
    )
