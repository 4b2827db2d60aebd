"""A summary's figures as rows, with the caveats that go wherever a figure is shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from provise.core.errors import InputError
from provise.core.samples import Origin
from provise.engine.summary import near_floor
from provise.metrics.base import UNVERIFIED
from provise.protocols.schema import UNTESTED
from provise.protocols.wording import PROMPT_CHECKS, UNCHECKED
from provise.store.run_folder import RunFolder

Summary = Mapping[str, Any]
Kind = Literal["task", "level", "overall", "official", "field"]

ERRORS, UNTRIED, BORROWED, JUDGED, UNMATCHED, NEAR_FLOOR = "*", "†", "‡", "§", "¶", "≈"
MARKS = {
    ERRORS: "Errors are left out of this figure",
    UNTRIED: f"From a built protocol, {UNTESTED}",
    BORROWED: "A hint was taken from the truth",
    JUDGED: "Read by a judge",
    UNMATCHED: "Frozen with a prompt that was not checked against its parser",
    NEAR_FLOOR: "Not clearly above the floor, which is reached without understanding the image",
}
# Percentages that a summary and each of its tasks have: their headings, and their meanings.
SHARES = {
    "state_share": (
        "drawn (%)",
        "Drawn: the answers that were asked for as a spatial state. The rest were only coded, "
        "such as by a mark in the slot of a choice.",
    ),
    "registered_share": (
        "registered (%)",
        "Registered: of the drawings that a parser lays over their source, those that matched it "
        "in detail. The rest were redrawn too freely, so places in them are less exact.",
    ),
}
OUTCOMES = {
    "correct": ("✓", "Correct"),
    "incorrect": ("✕", "Incorrect"),
    "no_answer": ("?", "No answer"),
    "refused": ("⊘", "Refused"),
    "unscored": ("○", "Unscored"),
    "error": ("!", "Error"),
}


@dataclass(frozen=True)
class ScoreRow:
    name: str
    kind: Kind
    tasks: tuple[str, ...] = ()
    score: float | None = None
    interval: Sequence[float] | None = None
    floor: float | None = None
    counts: Counter[Any] = field(default_factory=Counter)  # Of each outcome.
    level: str | None = None
    marks: str = ""
    shares: Mapping[str, float | None] = field(default_factory=dict)  # Only a task or the whole.
    prompt_check: str | None = None  # The weakest of its tasks'.

    @property
    def errors(self) -> int:
        return self.counts["error"]

    @property
    def no_answer_rate(self) -> float | None:
        scored = self.counts.total() - self.errors - self.counts["unscored"]
        return self.counts["no_answer"] / scored if scored else None


def marked_row(summary: Summary, row: ScoreRow) -> ScoreRow:
    tasks = [summary["tasks"][task] for task in row.tasks]
    applies = {
        ERRORS: row.errors,
        UNTRIED: any(task["generation"] == UNTESTED for task in tasks),
        BORROWED: any(task["hints_from_truth"] for task in tasks),
        JUDGED: any(task["judge"] for task in tasks),
        UNMATCHED: any(map(_unchecked, tasks)),
        NEAR_FLOOR: near_floor(row.score, row.interval, row.floor),
    }
    checks = {task.get("prompt_check") for task in tasks}
    return replace(
        row,
        marks="".join(mark for mark, holds in applies.items() if holds),
        prompt_check=next((check for check in PROMPT_CHECKS if check in checks), None),
    )


def _unchecked(task: Mapping[str, Any]) -> bool:
    """Only freezing promises that check, so a protocol that is used as written has no mark."""
    return any(
        p.get("prompt_check") == UNCHECKED and p["frozen"] for p in task.get("route") or [task]
    )


def used_marks(shown: Iterable[ScoreRow]) -> dict[str, str]:
    used = "".join(row.marks for row in shown)
    return {mark: meaning for mark, meaning in MARKS.items() if mark in used}


def _row(summary: Summary, name: str, kind: Kind, members: Sequence[str]) -> ScoreRow:
    tasks = [summary["tasks"][task] for task in members]
    figure, key, floor = summary, str(kind), f"{kind}_floor"
    if kind in ("task", "level"):
        figure, key, floor = summary[f"{kind}s"][name], "score", "floor"
    row = ScoreRow(
        name=name,
        kind=kind,
        tasks=tuple(members),
        score=figure[key],
        interval=figure[f"{key}_interval"],
        floor=figure[floor],
        counts=Counter({outcome: sum(task[outcome] for task in tasks) for outcome in OUTCOMES}),
        level=figure.get("level") if figure.get("level") in summary["levels"] else None,
        shares={key: figure.get(key) for key in SHARES if kind != "official"},
    )
    return marked_row(summary, row)


def rows(summary: Summary) -> Iterator[ScoreRow]:
    """Each level, then its tasks; then the tasks with no level; then the whole."""
    tasks = {name: _row(summary, name, "task", [name]) for name in summary["tasks"]}
    for level in (*summary["levels"], None):
        members = [name for name, row in tasks.items() if row.level == level]
        if level:
            yield _row(summary, level, "level", members)
        yield from (tasks[name] for name in members)
    yield _row(summary, "overall", "overall", list(tasks))
    if "official" in summary:
        members = [name for name in tasks if summary["official_weights"].get(name)]
        yield _row(summary, f"official: {summary['official_name']}", "official", members)


def only_measures(summary: Summary) -> bool:
    """Whether a tool's own figures are all that it has, with nothing right or wrong."""
    return "tool" in summary and all(
        t["metrics"] == [UNVERIFIED] for t in summary["tasks"].values()
    )


def protocol_notes(summary: Summary) -> Iterator[str]:
    tasks = summary["tasks"]
    if summary["shard"]:
        yield f"This is only shard {summary['shard']}. `provise merge` joins the shards."
    if summary["left_out"]:
        yield f"Left out, as beyond this model: {', '.join(summary['left_out'])}."
    if extracted := summary.get("extracted"):
        yield f"An extractor model read {extracted} of the {summary['results']} replies."
    if judged := [name for name, task in tasks.items() if task["judge"]]:
        yield f"{JUDGED} Read by the judge {summary['judge']}: {', '.join(judged)}."
    for generation in filter(None, dict.fromkeys(task["generation"] for task in tasks.values())):
        names = [name for name, task in tasks.items() if task["generation"] == generation]
        mark = f"{UNTRIED} " if generation == UNTESTED else ""
        yield f"{mark}Built protocols, {generation}: {', '.join(names)}."
    if unchecked := [name for name, task in tasks.items() if _unchecked(task)]:
        yield f"{UNMATCHED} The prompt is unchecked against its parser: {', '.join(unchecked)}."
    yield from Origin(**summary.get("origin", {})).notes()
    yield from _task_notes(summary)


def _task_notes(summary: Summary) -> Iterator[str]:
    for name, task in summary["tasks"].items():
        if "tool" in summary and task["score"] is not None and task["unscored"]:
            yield f"{name}: its score leaves out {task['unscored']} of {task['results']}, unscored."
        if hints := task["hints_from_truth"]:
            yield f"{BORROWED} {name}: {', '.join(hints)} was taken from the truth."
        for change in task["corrections"]:
            yield (
                f"{name}: {change['name']} has been corrected since the protocol was frozen "
                f"(version {change['frozen_version']}, now {change['version']})."
            )


def checked_summary(folder: RunFolder) -> Summary:
    """A stored summary that holds all that is shown of it."""
    summary = folder.summary()
    try:
        _ = list(rows(summary)), list(protocol_notes(summary))
    except (KeyError, TypeError):
        raise InputError(
            f"the summary in {folder.path} is damaged. Run its command again, or `provise rescore`."
        ) from None
    return summary
