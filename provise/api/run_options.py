"""The keywords of `run` and `export`, with their types and defaults. Most default to None."""

from typing import Annotated, TypedDict

from provise.api.arguments import Default, FilePath, Names, RouteChoices


class AskingOptions(TypedDict, total=False):
    """Which questions are asked, and how."""

    protocols: FilePath | None
    reading: str | None
    routes: RouteChoices | None
    agent: str | None
    answer: Annotated[str, Default("image")]
    coordinates: str | None
    tasks: Annotated[Names, Default(())]
    limit: int | None
    max_views: int | None
    allow_outside: Annotated[bool, Default(False)]


class RunOptions(AskingOptions, total=False):
    out: FilePath | None
    name: str | None
    judge: str | None
    extractor: str | None
    repeats: int | None
    rounds: Annotated[int, Default(1)]
    vote: Annotated[int, Default(1)]
    planner: str | None
    concurrency: int | None
    budget: float | None
    ray: str | None
    workers: int | None
    shard: str | None
    perception: str | None
    semantic: FilePath | None
    progress: Annotated[bool, Default(True)]
