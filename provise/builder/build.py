"""Build and freeze a protocol for each task, into a folder that says how far it got."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from provise.builder.agent.loop import Agent
from provise.builder.asking import GaveUpError
from provise.builder.briefs import brief_of
from provise.builder.search.candidates import NothingPassedError, search
from provise.builder.settings import BuildSettings
from provise.builder.validation.validator import Validator
from provise.core.errors import IncompleteError, InputError, UnsupportedError, unknown
from provise.core.files import require_empty, write_json, write_whole
from provise.core.paths import file_stem
from provise.core.samples import Benchmark
from provise.core.secrets import redacted
from provise.core.yaml_files import yaml_text
from provise.metrics.base import check_targets
from provise.protocols.protocol import Protocol, load_protocol
from provise.store.builds import BuildRecord, TaskBuild
from provise.store.locks import holding
from provise.store.reply_store import ReplyStore


def build(
    benchmark: Benchmark,
    description: str | None,
    own: Sequence[Protocol],
    settings: BuildSettings,
    out: Path,
    progress: bool,
) -> BuildRecord:
    tasks = benchmark.by_task()
    if description is None:  # A task file has no truths.
        check_targets(benchmark)
    fields = {field for sample in benchmark.samples for field in sample.metadata}
    for name in sorted(set(settings.hints) - fields):
        raise unknown("field of `metadata` in --hint", name, fields)
    briefs = {
        task: brief_of(samples, own, description, benchmark.routes.get(task), settings.hints)
        for task, samples in tasks.items()
    }
    wanted = {task: TaskBuild(key=settings.key(brief, own)) for task, brief in briefs.items()}
    for task, reason in benchmark.unsupported.items():
        wanted[task] = TaskBuild(key="", status="unsupported", reason=reason)
    _resumed(out, benchmark.name, wanted)
    settings.connect()
    with holding(out), settings.stopping_models():
        record = _resumed(out, benchmark.name, wanted)
        record = record.model_copy(update={"agent": settings.agent and settings.agent.record.spec})
        record.write(out)
        for number, (task, brief) in enumerate(briefs.items(), 1):
            if record.tasks[task].status != "pending":
                continue
            if progress:
                print(f"Building {task!r} ({number} of {len(briefs)})", file=sys.stderr)
            planned, store = record.tasks[task], ReplyStore(out / "replies")
            validator = settings.validator(brief, tasks[task], store, planned.attempt)
            agent = Agent(validator, own) if settings.agent else None
            record = record.with_task(task, _one(validator, own, agent, planned, out))
            record.write(out)
    return record


def _resumed(out: Path, name: str, wanted: dict[str, TaskBuild]) -> BuildRecord:
    """Keep what an earlier build here has settled, and refuse to replace any of it."""
    record = BuildRecord.read(out)
    if record is None:
        require_empty(out)
    record = record or BuildRecord(benchmark=name, tasks={})
    for task, fresh in wanted.items():
        old, file = record.tasks.get(task, fresh), out / f"{file_stem(task)}.yaml"
        # A crash can come between writing a task's file and noting it, but not before planning it.
        unnoted = task in record.tasks and old.status == "pending" and old.key == fresh.key
        if file.exists() and not (unnoted and load_protocol(file).spec.frozen):
            if old.key != fresh.key or old.status != "frozen":
                raise InputError(
                    f"{file} was made by hand, from other data or with other options. Use another "
                    "--out, or delete that file to build it again."
                )
            load_protocol(file)
            fresh = old
        elif old.key == fresh.key:
            again = fresh.model_copy(update={"attempt": old.attempt})
            fresh = old if old.status == "unsupported" else again
        record = record.with_task(task, fresh)
    return record


def _one(
    validator: Validator, own: Sequence[Protocol], agent: Agent | None, task: TaskBuild, out: Path
) -> TaskBuild:
    stem = file_stem(validator.brief.task)
    update: dict[str, Any]
    try:
        pick = agent.design() if agent else search(validator, own)
    except UnsupportedError as error:
        update = {"status": "unsupported", "reason": str(error)}
    except NothingPassedError as error:
        update = {"status": "failed", "reason": str(error), "gates": {"tried": error.tried}}
    except IncompleteError as error:
        attempt = task.attempt + isinstance(error, GaveUpError)
        update = {"status": "error", "reason": str(error), "attempt": attempt}
    else:
        data = validator.frozen(pick, [validator.brief.task])
        write_whole(out / f"{stem}.yaml", yaml_text(data))
        update = {"status": "frozen", "file": f"{stem}.yaml", **summary_of(data)}
        update |= pick.summary()
    if agent:
        update["transcript"] = f"{stem}.transcript.json"
        write_json(out / update["transcript"], redacted(agent.transcript))
    return task.model_copy(update=update)


def summary_of(data: dict[str, Any]) -> dict[str, Any]:
    """The main facts of a frozen file."""
    frozen = {key: data["frozen"][key] for key in ("mode", "digest", "rationale", "generation")}
    return {"protocol": data["name"], "shows": data["shows"], **frozen}
