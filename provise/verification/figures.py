"""A tool's figures, and their tables of text, which the terminal and the report both show."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean
from typing import Any

from provise.stats.grouped import GroupedScores
from provise.stats.intervals import Interval, student, wilson

Figures = Mapping[str, Any]
Summaries = Mapping[str, Figures]  # By the name under which each run is shown.
Row = dict[str, Any]  # A line of `scores.jsonl`.
_REASONS_SHOWN = 5
_ANY_ERROR = "an error, which is no fault of the generator"


@dataclass(frozen=True)
class ToolTable:
    """Cells of text, whose first row is the heading. `name` is for the report's files."""

    name: str
    title: str
    rows: list[list[str]]
    notes: Sequence[str] = ()
    words: int = 1  # How many columns, from the left, hold words and not figures.
    totals: Collection[int] = ()  # The rows that sum up others.


def rate(name: str, trials: Sequence[tuple[str, bool]]) -> dict[str, Any]:
    """A share in 0–1 with its interval. Each trial has a group, within which they are alike."""
    if not trials:
        return {name: None, f"{name}_interval": None}
    scores, whole = GroupedScores({name: trials}), {name: 1}
    # Groups that happen to agree exactly must not count for more than independent trials would.
    lows, highs = zip(
        scores.interval(whole), wilson(sum(hit for _, hit in trials), len(trials)), strict=True
    )
    ends = [round(min(lows), 6), round(max(highs), 6)]
    return {name: round(scores.mean(whole), 6), f"{name}_interval": ends}


def mean(
    name: str, trials: Sequence[tuple[str, float]], scale: Interval = (-inf, inf)
) -> dict[str, Any]:
    """Likewise, a mean with its interval, which ends where the values' `scale` does."""
    groups, values = [group for group, _ in trials], [value for _, value in trials]
    ends = student(values, groups)
    return {
        name: round(fmean(values), 6) + 0.0 if values else None,
        f"{name}_interval": ends
        and [round(min(max(end, scale[0]), scale[1]), 6) + 0.0 for end in ends],
    }


def split_by(column: str, rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The rows that share each value of a column, in the order in which the values first come."""
    parts: dict[str, list[Row]] = {}
    for row in rows:
        parts.setdefault(row[column], []).append(row)
    return parts


def with_generators(
    figures: Callable[[Sequence[Row]], dict[str, Any]], rows: Sequence[Row]
) -> dict[str, Any]:
    """The figures of all the rows, and under `generators` those of each one's."""
    each = {name: figures(own) for name, own in split_by("generator", rows).items()}
    return figures(rows) | {"generators": each}


def measured_counts(rows: Sequence[Row], measured: int) -> dict[str, Any]:
    """With why the rest have no figures. Errors have causes without end, so they go together."""
    reasons = (_ANY_ERROR if row["outcome"] == "error" else row["reason"] for row in rows)
    return {
        "measured": measured,
        "not_measured": len(rows) - measured,
        "not_measured_reasons": dict(Counter(filter(None, reasons)).most_common()),
    }


def left_out_notes(sets: Mapping[str, Figures]) -> list[str]:
    return [
        f"{name}, {count} with no result: {reason.rstrip('.')}."
        for name, figures in sets.items()
        for reason, count in list(figures.get("not_measured_reasons", {}).items())[:_REASONS_SHOWN]
    ]


def cell(figures: Figures, name: str, form: str = ".2f") -> str:
    """A figure, with its interval if it has one."""
    if figures.get(name) is None:
        return "–"
    low, high = figures.get(f"{name}_interval") or (None, None)
    ends = "" if low is None else f" ({low:z{form.lstrip('+')}} to {high:z{form.lstrip('+')}})"
    sign, digits = ("+", form[1:]) if form.startswith("+") else ("", form)
    return f"{figures[name]:{sign}z{digits}}{ends}"


def named_generators(summaries: Summaries) -> dict[str, tuple[str, str]]:
    """Each (run, generator), by the run's display name if it has only that generator.

    A name mentions the run only if it must.
    """
    listed = [
        (run, name, (len(summary["generators"]) == 1 and summary.get("name")) or name)
        for run, summary in summaries.items()
        for name in summary["generators"]
    ]
    counts = Counter(shown for *_, shown in listed)
    named = {}
    for run, name, shown in listed:
        alone = shown in run and len(summaries[run]["generators"]) == 1
        named[shown if counts[shown] == 1 else run if alone else f"{shown} ({run})"] = run, name
    return named


def by_generator(summaries: Summaries) -> dict[str, Figures]:
    named = named_generators(summaries).items()
    return {shown: summaries[run]["generators"][name] for shown, (run, name) in named}
