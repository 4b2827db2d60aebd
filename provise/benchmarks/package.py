"""Read a `genbench.v1` package: `benchmark.yaml`, `data.jsonl` and the images that they name."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from provise.benchmarks.records import PackageRecord, to_sample
from provise.core.errors import InputError, UnsupportedError, unknown, within
from provise.core.files import read_text, read_yaml
from provise.core.samples import Benchmark, ImageFile, Sample
from provise.core.schema import validated
from provise.core.workers import on_every_core
from provise.vision.images import inspect_image

_PROBLEMS_SHOWN = 10
_LEVELS = {
    "perception": ("counting", "depth", "orientation", "size"),
    "understanding": ("grounding", "relationship", "perspective", "mental_modeling"),
    "reasoning": ("multihop", "prediction", "feasibility"),
    "interaction": ("affordance", "navigation", "trajectory"),
}
LEVEL_OF_TASK = {task: level for level, tasks in _LEVELS.items() for task in tasks}


class _Manifest(BaseModel, coerce_numbers_to_str=True, defer_build=True):
    schema_version: Literal["provise.benchmark.v1"] = "provise.benchmark.v1"
    benchmark: str | None = None
    data_file: str = "data.jsonl"
    benchmark_root: str = "."
    routes: dict[str, str] = {}
    levels: dict[str, str] | None = None


def read_package(
    path: Path, tasks: Sequence[str] = (), limit: int | None = None, allow_outside: bool = False
) -> Benchmark:
    """Read the first `limit` samples of each of `tasks`, or all, and check every image."""
    folder, manifest = _manifest(path)

    def locate(*parts: str) -> Path:
        found = folder.joinpath(*(part.replace("\\", "/") for part in parts))
        if "\0" in str(found) or not (allow_outside or found.resolve().is_relative_to(folder)):
            raise InputError(
                f"{parts[-1]!r} lies outside the package's folder. Move it inside, or pass "
                "--allow-outside if you trust this package."
            )
        return found

    @cache
    def open_image(name: str) -> ImageFile:
        return inspect_image(locate(manifest.benchmark_root, name))

    with within(path):
        data_file = locate(manifest.data_file)
        routes = {
            task: str(locate(route)) if route.endswith((".yaml", ".yml")) else route
            for task, route in manifest.routes.items()
        }
    samples, unsupported = _samples(data_file, tasks, limit, open_image)
    levels = LEVEL_OF_TASK if manifest.levels is None else manifest.levels
    name = manifest.benchmark or folder.name
    return Benchmark(
        name=name, samples=samples, routes=routes, levels=levels, unsupported=unsupported
    )


def _manifest(path: Path) -> tuple[Path, _Manifest]:
    folder = (path if path.is_dir() else path.parent).resolve()
    file = path if path.suffix.lower() in (".yaml", ".yml") else folder / "benchmark.yaml"
    data = read_yaml(file) if file.exists() else {}
    if path.is_file() and path != file:
        data["data_file"] = path.name
    if not data and not (folder / "data.jsonl").exists():
        raise InputError(f"{path} is not a package: it needs a benchmark.yaml or a data.jsonl.")
    with within(file):
        return folder, validated(_Manifest, data)


def _samples(
    file: Path, tasks: Sequence[str], limit: int | None, open_image: Callable[[str], ImageFile]
) -> tuple[tuple[Sample, ...], dict[str, str]]:
    """The samples, and why each task that is left out is unsupported."""
    problems: dict[int, str] = {}
    beyond: dict[int, tuple[str, str]] = {}
    seen: Counter[str] = Counter()

    def chosen() -> Iterator[tuple[int, str]]:
        for number, line, record in _records(file, problems):
            seen[record.task] += 1
            if (not tasks or record.task in tasks) and (not limit or seen[record.task] <= limit):
                yield number, line

    def convert(numbered: tuple[int, str]) -> Sample | None:
        number, line = numbered
        record = _record(line)  # Parsed again, so that only the lines wait in memory.
        try:
            return to_sample(record, open_image)
        except UnsupportedError as error:
            beyond[number] = record.task, f"{file}, line {number}: sample {record.id!r}: {error}"
        except InputError as error:
            problems[number] = f"sample {record.id!r}: {error}"
        return None

    samples = tuple(filter(None, on_every_core(convert, chosen())))
    if problems:
        lines = [
            f"{file}, line {number}: {problem}" for number, problem in sorted(problems.items())
        ]
        more = len(lines) - _PROBLEMS_SHOWN
        raise InputError("\n".join(lines[:_PROBLEMS_SHOWN] + [f"… and {more} more."] * (more > 0)))
    if not seen:
        raise InputError(f"{file} holds no records. Write one JSON object on each line.")
    for task in set(tasks) - set(seen):
        raise unknown("task", task, seen)
    unsupported = dict(beyond[number] for number in sorted(beyond, reverse=True))
    return tuple(s for s in samples if s.question.task not in unsupported), unsupported


def _records(file: Path, problems: dict[int, str]) -> Iterator[tuple[int, str, PackageRecord]]:
    first_lines: dict[str, int] = {}
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = _record(line)
            if (first := first_lines.setdefault(record.id, number)) != number:
                raise InputError(
                    f"the id {record.id!r} is a duplicate of line {first}. Rename one."
                )
        except InputError as error:
            problems[number] = str(error)
        else:
            yield number, line, record


def _record(line: str) -> PackageRecord:
    try:
        data = json.loads(line)
        json.dumps(data, ensure_ascii=False).encode()  # Half a surrogate pair could not be saved.
    except (ValueError, RecursionError) as error:
        reason = (
            f"{error.msg}, column {error.colno}"
            if isinstance(error, json.JSONDecodeError)
            else error
        )
        raise InputError(f"this is not JSON ({reason}). Write one object on each line.") from None
    if not isinstance(data, dict):
        raise InputError("this is not a JSON object. Write one object on each line.")
    return validated(PackageRecord, data)
