"""A summary's figures as rows, with the caveats that go wherever a figure is shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from provise.core.errors import InputError
from provise.core.samples import Origin
from provise.engine.summary import near_floor
from provise.metrics.base import UNVERIFIED
from provise.protocols.prompt_marks import PROMPT_CHECKS, UNCHECKED
from provise.protocols.schema import UNTESTED
from provise.store.run_folder import RunFolder

Summary = Mapping[str, Any]
RowKind = Literal["task", "level", "overall", "official", "field"]

ERRORS, CAVEAT, NEAR_FLOOR = "*", "†", "≈"
MARKS = {
    ERRORS: "Errors are left out of this score",
    CAVEAT: "Has a caveat about how it was asked or read",
    NEAR_FLOOR: "Not clearly above the floor, which can be scored without understanding the image",
}
# Percentages that a summary and each of its tasks have: their headings, and their meanings.
SHARES = {
    "state_share": (
        "drawn (%)",
        "Drawn: the questions for which the model draws the answer itself, such as a point or a "
        "path. For the rest it only draws a code, such as a mark in the slot of a choice.",
    ),
    "registered_share": (
        "registered (%)",
        "Registered: the drawings that could be aligned closely with the input image, of those "
        "that need it. Positions in the others are less exact.",
    ),
}
WRONG = {
    "incorrect": "read as a wrong answer",
    "no_answer": "with no readable answer",
    "refused": "refused",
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
    kind: RowKind
    tasks: tuple[str, ...] = ()
    score: float | None = None
    interval: Sequence[float] | None = None
    floor: float | None = None
    counts: Counter[Any] = field(default_factory=Counter)  # Of each outcome.
    level: str | None = None
    caveats: tuple[tuple[str, str], ...] = ()  # Each with the task that it is about.
    shares: Mapping[str, float | None] = field(default_factory=dict)  # Only a task or the whole.
    prompt_check: str | None = None  # The weakest of its tasks'.

    @property
    def errors(self) -> int:
        return self.counts["error"]

    @property
    def marks(self) -> str:
        near = near_floor(self.score, self.interval, self.floor)
        return ERRORS * bool(self.errors) + CAVEAT * bool(self.caveats) + NEAR_FLOOR * near

    @property
    def no_answer_rate(self) -> float | None:
        scored = self.counts.total() - self.errors - self.counts["unscored"]
        return self.counts["no_answer"] / scored if scored else None


def _caveats(task: Mapping[str, Any]) -> list[str]:
    applies = {
        "A judge model read the drawings": task["judge"],
        "A hint in the prompt was taken from the truth": task["hints_from_truth"],
        f"The protocol was built without a generator, so it is marked {UNTESTED}": (
            task["generation"] == UNTESTED
        ),
        "The frozen prompt was not checked against its parser": _unchecked(task),
    }
    return [words for words, holds in applies.items() if holds]


def marked_row(summary: Summary, row: ScoreRow) -> ScoreRow:
    tasks = {name: summary["tasks"][name] for name in row.tasks}
    checks = {task.get("prompt_check") for task in tasks.values()}
    return replace(
        row,
        caveats=tuple((words, name) for name, task in tasks.items() for words in _caveats(task)),
        prompt_check=next((check for check in PROMPT_CHECKS if check in checks), None),
    )


def _unchecked(task: Mapping[str, Any]) -> bool:
    """Only freezing promises that check, so a protocol that is used as written has no mark."""
    return any(
        p.get("prompt_check") == UNCHECKED and p["frozen"] for p in task.get("route") or [task]
    )


def _spelled_out(shown: Iterable[ScoreRow]) -> list[str]:
    tasks: dict[str, dict[str, None]] = {}
    for words, task in (caveat for row in shown for caveat in row.caveats):
        tasks.setdefault(words, {})[task] = None
    return [f"{words} ({', '.join(names)})" for words, names in tasks.items()]


def used_marks(shown: Iterable[ScoreRow]) -> dict[str, str]:
    """What each mark on these rows means. That of `CAVEAT` names each, with its tasks."""
    shown = list(shown)
    meanings = MARKS | {CAVEAT: ". ".join(_spelled_out(shown))}
    return {mark: words for mark, words in meanings.items() if any(mark in r.marks for r in shown)}


def _row(summary: Summary, name: str, kind: RowKind, members: Sequence[str]) -> ScoreRow:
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
        left_out = ", ".join(summary["left_out"])
        yield f"These tasks were left out, since this model cannot do them: {left_out}."
    if extracted := summary.get("extracted"):
        yield f"An extractor model read {extracted} of the {summary['results']} replies."
    if judged := [name for name, task in tasks.items() if task["judge"]]:
        yield f"{CAVEAT} Read by the judge {summary['judge']}: {', '.join(judged)}."
    for generation in filter(None, dict.fromkeys(task["generation"] for task in tasks.values())):
        names = [name for name, task in tasks.items() if task["generation"] == generation]
        mark = f"{CAVEAT} " if generation == UNTESTED else ""
        yield f"{mark}Built protocols, {generation}: {', '.join(names)}."
    if unchecked := [name for name, task in tasks.items() if _unchecked(task)]:
        yield f"{CAVEAT} The prompt was not checked against its parser: {', '.join(unchecked)}."
    yield from Origin(**summary.get("origin", {})).notes()
    yield from _task_notes(summary)


def _task_notes(summary: Summary) -> Iterator[str]:
    for name, task in summary["tasks"].items():
        if "tool" in summary and task["score"] is not None and task["unscored"]:
            yield f"{name}: its score leaves out {task['unscored']} of {task['results']}, unscored."
        if hints := task["hints_from_truth"]:
            yield f"{CAVEAT} {name}: {', '.join(hints)} was taken from the truth."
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
