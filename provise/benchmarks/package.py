"""Read a `genbench.v1` package: `benchmark.yaml`, `data.jsonl` and the images that they name."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from provise.benchmarks.data_folder import DataFolder
from provise.benchmarks.official import Aggregation
from provise.benchmarks.package_records import (
    OpenImage,
    PackageRecord,
    as_list,
    note_task,
    to_sample,
)
from provise.core.errors import InputError, UnsupportedError, unknown, within
from provise.core.json_records import json_line
from provise.core.samples import Benchmark, ImageFile, Official, Origin, Sample
from provise.core.schema import validated
from provise.core.tables import WORKBOOK_SUFFIXES
from provise.core.text_files import read_lines
from provise.core.workers import parallel_map
from provise.core.yaml_files import read_yaml
from provise.vision.images import inspect_image

MANIFEST_NAMES = ("benchmark.yaml", "benchmark.yml", "provise.yaml", "provise.yml")
_PROBLEMS_SHOWN = 10
_RAW_SUFFIXES = (".csv", ".tsv", ".parquet", ".zip", *WORKBOOK_SUFFIXES)
_LEVELS = {
    "perception": ("counting", "depth", "orientation", "size"),
    "understanding": ("grounding", "relationship", "perspective", "mental_modeling"),
    "reasoning": ("multihop", "prediction", "feasibility"),
    "interaction": ("affordance", "navigation", "trajectory"),
}
LEVEL_OF_TASK = {task: level for level, tasks in _LEVELS.items() for task in tasks}


class Manifest(BaseModel, coerce_numbers_to_str=True, defer_build=True):
    schema_version: Literal["provise.benchmark.v1"] = "provise.benchmark.v1"
    benchmark: str | None = None
    data_file: str = "data.jsonl"
    benchmark_root: str = "."
    routes: dict[str, str | Annotated[list[str], Field(min_length=1)]] = {}
    levels: dict[str, str] | None = None
    official: Aggregation | None = None
    pools: dict[str, str] = {}
    origin: Origin | None = None


class RecordReader:
    """From a line of a package to its sample. Protocols may bring their own way to do that."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest

    def record(self, data: Any) -> PackageRecord:
        return validated(PackageRecord, data)

    def sample(self, record: PackageRecord, open_image: OpenImage) -> Sample:
        return to_sample(record, open_image)


ReaderFor = Callable[[Manifest], RecordReader]


def read_package(
    path: Path,
    tasks: Sequence[str] = (),
    limit: int | None = None,
    allow_outside: bool = False,
    reader: ReaderFor = RecordReader,
) -> Benchmark:
    """Read the first `limit` samples of each of `tasks`, or all, and check every image."""
    folder, manifest = _manifest(path, allow_outside)
    locate = folder.locate

    @cache
    def open_image(name: str) -> ImageFile:
        return inspect_image(locate(manifest.benchmark_root, name))

    with within(path):
        data_file = locate(manifest.data_file)
        routes = {
            task: [str(locate(n)) if n.endswith((".yaml", ".yml")) else n for n in as_list(route)]
            for task, route in manifest.routes.items()
        }
    name = manifest.benchmark or folder.root.name
    records = reader(manifest.model_copy(update={"benchmark": name}))
    samples, unsupported, ids = _samples(data_file, tasks, limit, records, open_image)
    with within(path):
        official = _official(manifest, Counter(ids.values()), samples)
    return Benchmark(
        name=name,
        samples=samples,
        all_ids=tuple(ids),
        routes={task: names[0] for task, names in routes.items()},
        fallbacks={task: tuple(names[1:]) for task, names in routes.items() if names[1:]},
        levels=LEVEL_OF_TASK if manifest.levels is None else manifest.levels,
        unsupported=unsupported,
        official=official,
        origin=manifest.origin,
    )


def _official(
    manifest: Manifest, sizes: Counter[str], samples: Sequence[Sample]
) -> Official | None:
    """Weighed by the whole package, so that a limited run estimates the same figure."""
    if manifest.official is None:
        return None
    official = manifest.official.weighed(sizes, manifest.pools)
    return official if official.weights.keys() <= {s.question.task for s in samples} else None


def _manifest(path: Path, allow_outside: bool) -> tuple[DataFolder, Manifest]:
    folder = DataFolder((path if path.is_dir() else path.parent).resolve(), allow_outside)
    named = path.suffix.lower() in (".yaml", ".yml")
    present = (name for name in MANIFEST_NAMES if (folder.root / name).exists())
    file = path if named else folder.locate(next(present, MANIFEST_NAMES[0]))
    data = read_yaml(file) if file.exists() else {}
    if path.is_file() and not named:
        data["data_file"] = path.name
    raw = path.is_file() and path.suffix.lower() in _RAW_SUFFIXES
    if raw or not (data or folder.locate("data.jsonl").exists()):
        raise InputError(
            f"{path} is not a package: it needs a benchmark.yaml or a data.jsonl. Make one from "
            "other data with `provise import`."
        )
    with within(file):
        return folder, validated(Manifest, data)


def _samples(
    file: Path, tasks: Sequence[str], limit: int | None, reader: RecordReader, open_image: OpenImage
) -> tuple[tuple[Sample, ...], dict[str, str], dict[str, str]]:
    """The samples, why each task that is left out is unsupported, and every record's task by id."""
    ids: dict[str, str] = {}
    problems: dict[int, str] = {}
    beyond: dict[int, tuple[str, str]] = {}
    seen: Counter[str] = Counter()

    def chosen() -> Iterator[tuple[int, str]]:
        for number, line, record in _records(file, reader, problems):
            ids[record.id] = record.task
            seen[record.task] += 1
            if (not tasks or record.task in tasks) and (not limit or seen[record.task] <= limit):
                yield number, line

    def convert(numbered: tuple[int, str]) -> Sample | None:
        number, line = numbered
        record = reader.record(json_line(line))  # Parsed again, so that only lines wait in memory.
        try:
            return reader.sample(record, open_image)
        except UnsupportedError as error:
            beyond[number] = record.task, f"{file}, line {number}: sample {record.id!r}: {error}"
        except InputError as error:
            problems[number] = f"sample {record.id!r}: {error}"
        return None

    samples = tuple(filter(None, parallel_map(convert, chosen())))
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
    return tuple(s for s in samples if s.question.task not in unsupported), unsupported, ids


def _records(
    file: Path, reader: RecordReader, problems: dict[int, str]
) -> Iterator[tuple[int, str, PackageRecord]]:
    first_lines: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for number, line in enumerate(read_lines(file), 1):
        if not line.strip():
            continue
        try:
            record = reader.record(json_line(line))
            note_task(record.task, spellings)
            if not record.question.strip():
                raise InputError("`question` is empty. Fill it in.")
            if (first := first_lines.setdefault(record.id, number)) != number:
                raise InputError(
                    f"the id {record.id!r} is a duplicate of line {first}. Rename one."
                )
        except InputError as error:
            problems[number] = str(error)
        else:
            yield number, line, record
