"""The authors' tasks as frozen protocols of ours, under either reading."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from provise.benchmarks.package import Manifest, RecordReader
from provise.core.errors import InputError, unknown, within
from provise.core.samples import Benchmark, Sample
from provise.core.schema import validated
from provise.metrics.base import UNVERIFIED
from provise.paper.artifact import find_artifact, open_artifact
from provise.paper.matching import known_as
from provise.paper.ours import counterpart, our_steps
from provise.paper.packages import MODES, PaperRecords
from provise.paper.reader_graphs import paper_reader
from provise.paper.task import Reading, Task
from provise.paper.templates import translate_template
from provise.protocols.freezing import frozen_data
from provise.protocols.own import OwnProtocols
from provise.protocols.protocol import Protocol
from provise.protocols.schema import ProtocolSpec

log = logging.getLogger(__name__)
_READ_BY = {"paper": "their rules", "ours": "our parsers"}


def translated(task: Task, samples: Sequence[Sample]) -> Protocol:
    """The frozen protocol for some samples that `PaperRecords` has loaded."""
    metrics = {sample.target.metric for sample in samples}
    if not task.formal_evaluation and metrics != {UNVERIFIED}:
        raise InputError("its `formal_evaluation` is false, so its authors do not score it.")
    if (mode := task.settings.get("mode", MODES[0])) not in MODES:
        raise unknown("`input.mode`", mode, MODES)
    template = translate_template(task)
    reader = paper_reader(task, [sample.asked(["coordinates"]) for sample in samples])
    fields = counterpart(reader)
    if task.reading == "paper":
        fields["parser"] = {"steps": reader.steps}
    elif not fields:
        fields["parser"] = {"steps": our_steps(reader)}
    edited = task.is_edited
    origin = "An edited version of a protocol of" if edited else "A prompt of"
    fields |= {
        "name": f"{task.reader}.{task.reading}" + ".edited" * edited,
        "description": f"{origin} {task.artifact}, read by {_READ_BY[task.reading]}.",
        "shows": reader.shows,
        "hints": template.hints | reader.hints,
        "prompt": template.prompt,
        "paper": task.model_dump(mode="json"),
    }
    draft = Protocol(validated(ProtocolSpec, fields))
    return Protocol(validated(ProtocolSpec, frozen_data(draft, samples[0].question.task, metrics)))


def task_of(protocol: Protocol) -> Task | None:
    with within(f"`paper` in the protocol {protocol.name}"):
        return validated(Task, protocol.spec.paper) if protocol.spec.paper else None


@dataclass(frozen=True)
class PaperProtocols(OwnProtocols):
    """An artifact's tasks, or those that some frozen `protocols` were translated from."""

    tasks: Mapping[str, Task] = field(default_factory=dict)
    problems: Mapping[str, str] = field(default_factory=dict)

    def reader(self, manifest: Manifest) -> RecordReader:
        return PaperRecords(self.tasks, manifest)

    def for_benchmark(self, benchmark: Benchmark, routed: Collection[str] = ()) -> OwnProtocols:
        protocols, problems = [], []
        for name, samples in benchmark.by_task().items():
            try:
                with within(f"task {name!r}"):
                    if name not in routed:
                        protocols += self._route(name, benchmark.name, samples)
            except InputError as error:
                problems.append(str(error))
        if problems:
            raise InputError(
                "\n".join(problems) + "\nSelect the other tasks with --task, or give these a "
                "protocol of ours with --route TASK=PROTOCOL."
            )
        return OwnProtocols(self.folder if protocols else None, tuple(protocols))

    def _route(self, name: str, benchmark: str, samples: Sequence[Sample]) -> list[Protocol]:
        if name in self.problems:
            raise InputError(self.problems[name])
        task = known_as(name, benchmark, self.tasks)
        frozen = [p for p in self.protocols if name in p.spec.tasks and task_of(p) in (task, None)]
        if frozen:
            return frozen
        if task is None:
            known = ", ".join([*self.tasks, *self.problems])
            raise InputError(f"{self.folder} has no protocol for it, only for {known}.")
        if task.is_edited:
            log.warning(
                "The prompt or the settings of the task %r are not those that the authors "
                "published: %s, or a file in its protocol_specs/, was edited. The run is marked "
                "so, and is not ranked with the paper's rows.",
                name,
                self.folder,
            )
        return [translated(task, samples)]


def open_protocols(path: Path | None, reading: str | None = None) -> OwnProtocols:
    """Whatever --protocols names: one of the authors' artifacts, or a folder of protocols."""
    if reading not in (None, *get_args(Reading)):
        raise unknown("--reading", reading, get_args(Reading))
    own, problems = OwnProtocols(path), {}
    if path and (file := find_artifact(path)):
        artifact = open_artifact(file)
        tasks, problems = artifact.tasks, artifact.problems
    else:
        own = OwnProtocols.load(path)
        found = {name: task_of(each) for each in own.protocols for name in each.spec.tasks}
        if not (tasks := {name: task for name, task in found.items() if task}):
            if reading:
                raise InputError(
                    "--reading is for the protocols of the paper's authors, and these are not. "
                    "Leave it out, or run with one of their artifacts as --protocols."
                )
            return own
    if reading:
        tasks = {name: t.model_copy(update={"reading": reading}) for name, t in tasks.items()}
    return PaperProtocols(path, own.protocols, text=own.text, tasks=tasks, problems=problems)
