"""Build and freeze a protocol for each task, into a folder that says how far it got."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from provise.builder.agent import Agent, GaveUpError
from provise.builder.briefs import Brief, brief_of
from provise.builder.judge_check import Panel
from provise.builder.search import NothingPassedError, search
from provise.builder.smoke import SmokeTest
from provise.builder.validation import SAMPLES, Validator
from provise.core.errors import IncompleteError, InputError, UnsupportedError
from provise.core.files import file_stem, write_whole, yaml_text
from provise.core.hashing import digest
from provise.core.samples import Benchmark, Sample
from provise.engine.calls import Caller
from provise.engine.judging import EXAMPLE_VERDICT_REQUEST
from provise.metrics.base import check_targets
from provise.models.base import Request
from provise.protocols.protocol import Protocol, load_protocol
from provise.store.builds import BuildRecord, TaskBuild
from provise.store.locks import holding
from provise.store.replies import ReplyStore


@dataclass(frozen=True)
class Crew:
    """The models and settings of a build."""

    agent: Caller | None = None
    generator: Caller | None = None
    judge: Caller | None = None
    samples: int = SAMPLES

    def connect(self) -> None:
        if self.samples < 1:
            raise InputError(f"--samples must be at least 1. Leave it out for {SAMPLES}.")
        for caller in filter(None, (self.agent, self.judge)):
            caller.connect(EXAMPLE_VERDICT_REQUEST)
        if self.generator:
            self.generator.connect(Request(""))

    def validator(self, brief: Brief, samples: Sequence[Sample], store: ReplyStore) -> Validator:
        panel = Panel(self.judge, store) if self.judge else None
        smoke = SmokeTest(self.generator, samples, store) if self.generator else None
        return Validator(brief, panel, smoke, self.samples)

    def key(self, brief: Brief, own: Sequence[Protocol]) -> str:
        models = [caller and caller.record.model_dump() for caller in self._callers]
        offered = [protocol.spec.model_dump(mode="json", exclude_unset=True) for protocol in own]
        return digest([brief.digest(), models, self.samples, offered])

    @property
    def _callers(self) -> tuple[Caller | None, ...]:
        return self.agent, self.generator, self.judge

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """After Ctrl-C, nothing goes on being sent."""
        try:
            yield
        finally:
            for caller in filter(None, self._callers):
                caller.stop("the build ended.")


def build(
    benchmark: Benchmark,
    description: str | None,
    own: Sequence[Protocol],
    crew: Crew,
    out: Path,
    progress: bool,
) -> BuildRecord:
    tasks = benchmark.by_task()
    if description is None:  # A task file has no truths.
        check_targets(benchmark)
    briefs = {t: brief_of(tasks[t], own, description, benchmark.routes.get(t)) for t in tasks}
    wanted = {task: TaskBuild(key=crew.key(brief, own)) for task, brief in briefs.items()}
    for task, reason in benchmark.unsupported.items():
        wanted[task] = TaskBuild(key="", status="unsupported", reason=reason)
    _resumed(out, benchmark.name, wanted)
    crew.connect()
    with holding(out), crew.at_work():
        record = _resumed(out, benchmark.name, wanted)
        record = record.model_copy(update={"agent": crew.agent and crew.agent.record.spec})
        record.write(out)
        for number, (task, brief) in enumerate(briefs.items(), 1):
            if record.tasks[task].status != "pending":
                continue
            if progress:
                print(f"Building {task!r} ({number} of {len(briefs)})", file=sys.stderr)
            validator = crew.validator(brief, tasks[task], ReplyStore(out / "replies"))
            record = record.with_task(task, _one(validator, own, crew, record.tasks[task], out))
            record.write(out)
    return record


def _resumed(out: Path, name: str, wanted: dict[str, TaskBuild]) -> BuildRecord:
    """Keep what an earlier build here has settled, and refuse to replace any of it."""
    record = BuildRecord.read(out)
    if record is None and (out.is_file() or any(out.glob("[!.]*"))):
        raise InputError(f"{out} holds other files. Give --out a new or empty folder.")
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
            fresh = (
                old
                if old.status == "unsupported"
                else fresh.model_copy(update={"attempt": old.attempt})
            )
        record = record.with_task(task, fresh)
    return record


def _one(
    validator: Validator, own: Sequence[Protocol], crew: Crew, task: TaskBuild, out: Path
) -> TaskBuild:
    stem = file_stem(validator.brief.task)
    agent = Agent(crew.agent, ReplyStore(out / "replies"), task.attempt) if crew.agent else None
    update: dict[str, Any]
    try:
        pick = agent.design(validator, own) if agent else search(validator, own)
    except UnsupportedError as error:
        update = {"status": "unsupported", "reason": str(error)}
    except NothingPassedError as error:
        update = {"status": "failed", "reason": str(error)}
    except IncompleteError as error:
        attempt = task.attempt + isinstance(error, GaveUpError)
        update = {"status": "error", "reason": str(error), "attempt": attempt}
    else:
        data = validator.frozen(pick)
        write_whole(out / f"{stem}.yaml", yaml_text(data))
        update = {"status": "frozen", "file": f"{stem}.yaml", **summary_of(data)}
        update["gates"] = pick.validation.gates()
    if agent:
        update["transcript"] = f"{stem}.transcript.json"
        write_whole(out / update["transcript"], json.dumps(agent.transcript, indent=2) + "\n")
    return task.model_copy(update=update)


def summary_of(data: dict[str, Any]) -> dict[str, Any]:
    """The main facts of a frozen file."""
    frozen = {key: data["frozen"][key] for key in ("mode", "digest", "rationale", "generation")}
    return {"protocol": data["name"], "shows": data["shows"], **frozen}
