"""`build.json`: what became of each task of a build. Without it, half a build would look whole."""

from typing import Literal

from pydantic import Field, JsonValue

from provise.core.schema import Record
from provise.store.folder_record import FolderRecord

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


class BuildRecord(FolderRecord):
    file_name = "build.json"

    format: Literal["provise.build.v1"] = "provise.build.v1"
    benchmark: str
    complete: bool = False
    agent: str | None = None
    tasks: dict[str, TaskBuild]

    def with_task(self, name: str, task: TaskBuild) -> "BuildRecord":
        tasks = self.tasks | {name: task}
        complete = all(task.status in ("frozen", "unsupported") for task in tasks.values())
        return self.model_copy(update={"tasks": tasks, "complete": complete})
