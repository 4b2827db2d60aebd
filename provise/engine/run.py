"""A whole run: from a plan and a model to a finished run folder."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from provise.core.errors import InputError, within
from provise.core.hashing import digest
from provise.core.version import __version__
from provise.core.workers import cores
from provise.engine.calls import Caller
from provise.engine.controls import Control
from provise.engine.loop import Loop
from provise.engine.plan import Plan
from provise.engine.progress import progress_bar
from provise.engine.summary import summarise
from provise.models.base import ModelSpec, open_model
from provise.store.records import ModelRecord, RunRecord
from provise.store.run_folder import RunFolder

log = logging.getLogger(__name__)
DEFAULT_CONCURRENCY = 8


@dataclass(frozen=True)
class Run:
    """A finished run. `summary` and `results` are its `summary.json` and `results.jsonl`."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def summary(self) -> dict[str, Any]:
        return RunFolder(self.path).summary()

    @property
    def results(self) -> list[dict[str, Any]]:
        return [result.model_dump(mode="json") for result in RunFolder(self.path).results()]

    @property
    def overall(self) -> float | None:
        overall: float | None = self.summary["overall"]
        return overall

    @property
    def complete(self) -> bool:
        return bool(self.summary["complete"])


def open_caller(text: str) -> Caller:
    spec = ModelSpec.parse(text)
    model = open_model(spec)
    with within(f"model {str(spec)!r}"):
        model.connect()
    settings = {key: value for key, value in {**spec.settings, **model.context}.items() if value}
    record = ModelRecord(spec=str(spec), settings=settings, control=isinstance(model, Control))
    return Caller(model, record)


def execute(
    plan: Plan,
    caller: Caller,
    out: Path | None,
    repeats: int = 1,
    concurrency: int | None = None,
    progress: bool = True,
) -> Run:
    if repeats < 1 or (concurrency is not None and concurrency < 1):
        raise InputError("--repeats and --concurrency must be at least 1.")
    if isinstance(caller.model, Control):
        caller.model.study(plan.items)
    record = RunRecord(
        provise_version=__version__,
        benchmark=plan.benchmark.name,
        data_digest=plan.benchmark.digest(),
        samples=len(plan.items),
        repeats=repeats,
        model=caller.record,
        tasks=plan.tasks,
    )
    folder = RunFolder(out or _default_folder(record))
    width = concurrency or (DEFAULT_CONCURRENCY if caller.model.cached else cores())
    with folder.claim(record):
        folder.write_inputs(plan.benchmark.samples, plan.protocol_files)
        with progress_bar(record.model.spec, record.samples * repeats, progress) as advance:
            Loop(plan, record, folder, caller).run(width, advance)
        folder.write_summary(summarise(record, folder.results()))
    return Run(folder.path)


def _default_folder(record: RunRecord) -> Path:
    """The same command always names the same folder, so that it resumes."""
    protocols = {name: task.digest for name, task in record.tasks.items()}
    identity = digest([record.model.model_dump(), record.data_digest, protocols])
    words = (record.benchmark[:40], record.model.spec[-40:], identity[:8])
    return Path("runs", re.sub(r"\W+", "-", "-".join(words)).strip("-"))
