"""`build.json`: what became of each task of a build. Without it, half a build would look whole."""

from pathlib import Path
from typing import Literal

from pydantic import Field, JsonValue

from provise.core.errors import within
from provise.core.files import read_json, write_json
from provise.core.schema import Record, validated
from provise.core.secrets import redacted

FILE = "build.json"
Status = Literal["pending", "frozen", "unsupported", "failed", "error"]


class TaskBuild(Record):
    """A task `failed` if no protocol passed validation; an `error` is a model's."""

    status: Status = "pending"
    key: str = Field(description="Covers the task and the build's options.")
    attempt: int = Field(0, description="How many times an agent has run out of turns on it.")
    reason: str | None = None
    mode: str | None = None
    shows: str | None = None
    protocol: str | None = None
    file: str | None = None
    digest: str | None = None
    rationale: str | None = None
    generation: str | None = None
    prompt_check: str | None = None
    warnings: tuple[str, ...] = ()
    gates: dict[str, JsonValue] = Field(default_factory=dict)
    transcript: str | None = None


class BuildRecord(Record):
    format: Literal["provise.build.v1"] = "provise.build.v1"
    benchmark: str
    complete: bool = False
    agent: str | None = None
    tasks: dict[str, TaskBuild]

    @classmethod
    def read(cls, folder: Path) -> "BuildRecord | None":
        if not (folder / FILE).is_file():
            return None
        data = read_json(folder / FILE)
        with within(folder / FILE):
            return validated(cls, data)

    def with_task(self, name: str, task: TaskBuild) -> "BuildRecord":
        tasks = self.tasks | {name: task}
        complete = all(task.status in ("frozen", "unsupported") for task in tasks.values())
        return self.model_copy(update={"tasks": tasks, "complete": complete})

    def write(self, folder: Path) -> None:
        write_json(folder / FILE, redacted(self.model_dump(mode="json")))
