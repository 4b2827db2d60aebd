"""A run goes on with the protocols that it froze, whatever the library holds by now."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.engine.plan import Plan, make_plan
from provise.protocols.protocol import Protocol, library, load_protocol
from provise.protocols.router import GIVEN
from provise.store.records import TaskRecord
from provise.store.run_folder import RunFolder


def with_frozen_protocols(plan: Plan, folder: RunFolder, judge: str | None) -> Plan:
    """The plan as the run in a folder began it. What the user has since changed stays changed, so
    that the folder is then refused.
    """
    old = folder.record().tasks if (folder.path / "run.json").is_file() else {}
    protocols = {item.sample.question.task: item.protocol for item in plan.items.values()}
    stored = dict(_stored(plan, protocols, old, folder)) if plan.answer == "image" else {}
    if not stored:
        return plan
    chosen = {task: p for task, p in (protocols | stored).items() if isinstance(p, Protocol)}
    try:
        own = [protocol.changed(tasks=(task,)) for task, protocol in chosen.items()]
        resumed = make_plan(plan.benchmark, own=own, judge=judge)
    except InputError:  # They were frozen for other questions, or another judge.
        return plan
    tasks = plan.tasks | {
        task: resumed.tasks[task].model_copy(
            update=old[task].model_dump(include={"reason", "frozen"})
        )
        for task in stored
    }
    return replace(resumed, tasks=tasks)


def _stored(
    plan: Plan, protocols: Mapping[str, object], old: Mapping[str, TaskRecord], folder: RunFolder
) -> Iterator[tuple[str, Protocol]]:
    for task, now in plan.tasks.items():
        if task in old and old[task].digest != now.digest:
            file = folder.path / "protocols" / Path(old[task].file).name
            if not file.is_file():  # The run was stopped before it had asked anything.
                continue
            stored, protocol = load_protocol(file), protocols[task]
            ours = isinstance(protocol, Protocol) and protocol.spec in [p.spec for p in library()]
            routed = not any(record.reason.startswith(GIVEN) for record in (now, old[task]))
            same = _meaning(stored.spec.model_dump(mode="json")) == _meaning(
                plan.protocol_files[now.file]
            )
            if same or (ours and (routed or now.protocol == old[task].protocol)):
                yield task, stored


def _meaning(data: Mapping[str, Any]) -> list[Any]:
    """All of a frozen protocol that its author wrote, and no version of ours."""
    return [
        data["prompt"],
        data.get("hints") or {},
        data.get("marks") or {},
        data["parser"]["steps"],
    ]
