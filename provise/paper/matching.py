"""Which of an artifact's tasks a benchmark's records belong to."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from provise.benchmarks.package_records import PackageRecord, metadata_of
from provise.language.options import meaning
from provise.paper.task import Task


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _spelt_like(name: str, names: Iterable[str]) -> str | None:
    return next((each for each in names if _plain(each) == _plain(name)), None)


def known_as(name: str, benchmark: str, tasks: Mapping[str, Task]) -> Task | None:
    """The task of that name. An artifact that treats all of its own benchmark alike needs none."""
    if theirs := name if name in tasks else _spelt_like(name, tasks):
        return tasks[theirs]
    if len({task.digest() for task in tasks.values()}) != 1:
        return None
    first = next(iter(tasks.values()))
    stems = [
        re.sub(r"(plus|eval|bench|agentic)+$", "", _plain(n)) for n in (benchmark, first.artifact)
    ]
    return first if stems[0] == stems[1] else None


def _selects(task: Task, record: PackageRecord, data: Mapping[str, Any]) -> bool:
    field, wanted = (
        task.task_field or "task",
        task.name if task.task_value is None else task.task_value,
    )
    value = data.get(field, metadata_of(record).get(field.removeprefix("metadata.")))
    return str(value) == str(wanted)


def _schemas(record: PackageRecord) -> tuple[str, ...]:
    """The parts of a split task that a record may be in, the likeliest first."""
    words = [choice.text for choice in record.choices if choice.text not in (None, choice.label)]
    yes_or_no = [meaning(str(text), "boolean") for text in words or [str(record.answer)]]
    if all(yes_or_no):
        return "binary_boolean", "choice_selection"
    lettered = all(len(str(text)) == 1 and str(text).isalpha() for text in words)
    return ("structured_or_text", "choice_selection") if lettered else ("choice_selection",)


def task_name(
    record: PackageRecord, data: Mapping[str, Any], level: str | None, tasks: Mapping[str, Task]
) -> str:
    """Their name for a record's task, where they select, split or group otherwise than it does."""
    selective = {n: t for n, t in tasks.items() if t.task_field or t.task_value is not None}
    for name, task in selective.items():
        if _selects(task, record, data):
            return name
    if record.task in selective:
        return f"{record.task} (other {selective[record.task].task_field or 'task'})"
    if _spelt_like(record.task, tasks):
        return record.task
    for group in filter(None, (record.task, level)):
        split = (f"{group}{schema}" for schema in _schemas(record))
        for wanted in map(_plain, (*split, group)):
            for name in tasks:
                if wanted in (_plain(name), _plain(name.rpartition("__")[0])):
                    return name
    return record.task
