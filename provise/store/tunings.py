"""`tune.json`: what a tuning tried, and what it found."""

from typing import Literal

from pydantic import Field, JsonValue

from provise.store.folder_record import FolderRecord

Interval = tuple[float, float]


class TuneRecord(FolderRecord):
    """Shares are percentages, and the worst generator's. Those called `readable` are on fresh
    samples. The fields from `file` on are filled in when it is `complete`.
    """

    file_name = "tune.json"

    format: Literal["provise.tune.v1"] = "provise.tune.v1"
    key: str = Field(description="Covers the protocol, the questions and the models.")
    protocol: str
    benchmark: str
    tasks: tuple[str, ...]
    complete: bool = False
    file: str | None = None
    digest: str | None = None
    improved: bool | None = None
    readable_before: float | None = None
    readable_before_interval: Interval | None = None
    readable_after: float | None = None
    readable_after_interval: Interval | None = None
    models: dict[str, JsonValue] = Field(default_factory=dict)
    tuning_before: float | None = None
    tuning_after: float | None = None
    samples: int | None = None
    fresh_samples: int | None = None
    agent: str | None = None
    prompt: str | None = None
    prompt_check: str | None = None
    warnings: tuple[str, ...] = ()
    stopped: str | None = None
    spent: float | None = None
    rounds: tuple[dict[str, JsonValue], ...] = ()
