"""Open whatever a user names as a benchmark."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import NonNegativeInt, PositiveInt

from provise.benchmarks.cards import library, shipped
from provise.benchmarks.hub import cached_package
from provise.benchmarks.package import MANIFEST_NAMES, ReaderFor, RecordReader, read_package
from provise.core.errors import InputError, unknown, within
from provise.core.named_settings import split_settings
from provise.core.registry import Registry
from provise.core.samples import Benchmark
from provise.core.schema import Record, validated

PACKAGE_FILES = (*MANIFEST_NAMES, "data.jsonl")
# The verification tools' own benchmarks: functions from settings to a `Benchmark`.
PROMPT_SETS = Registry("benchmark")
prompt_set = PROMPT_SETS.register


class SynthSettings(Record):
    per_task: PositiveInt = 20
    seed: NonNegativeInt = 0


def _is_synth(bench: str | Path) -> bool:
    return isinstance(bench, str) and bench.split(",")[0] == "synth"


def is_package(bench: str | Path) -> bool:
    path = Path(bench).expanduser()
    found = path.is_file() or any((path / name).exists() for name in PACKAGE_FILES)
    return found and not _is_synth(bench)


@contextmanager
def open_benchmark(
    bench: str | Path,
    tasks: Sequence[str] = (),
    limit: int | None = None,
    allow_outside: bool = False,
    reader: ReaderFor = RecordReader,
) -> Iterator[Benchmark]:
    """A package by its path, a card's name, or a built-in, whose images last to the block's end."""
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1. Leave it out to run everything.")
    path, spec = Path(bench).expanduser(), str(bench)
    is_name = isinstance(bench, str) and not is_package(bench)
    if _is_synth(bench):
        with TemporaryDirectory(prefix="provise-synth-") as folder:
            _write_synth(spec, Path(folder), tasks, limit)
            yield read_package(Path(folder), reader=reader)
    elif is_name and spec.split(",")[0] in PROMPT_SETS:
        yield _prompts(spec, tasks, limit)
    elif is_name and (card := shipped(spec)):
        yield read_package(cached_package(card), tasks, limit, reader=reader)
    elif path.exists():
        yield read_package(path, tasks, limit, allow_outside, reader)
    else:
        names = ", ".join(["synth", *(each.name for each in (*PROMPT_SETS, *library()))])
        raise InputError(
            f"there is no benchmark at {bench}. Name a package's folder, or one of: {names}."
        )


def _prompts(spec: str, tasks: Sequence[str], limit: int | None) -> Benchmark:
    with within(spec.split(",")[0]):
        name, settings = split_settings(spec)
        whole: Benchmark = PROMPT_SETS[name].bind(settings)()
        by_task = whole.by_task()
        for task in set(tasks) - by_task.keys():
            raise unknown("task", task, by_task)
    kept = (samples[:limit] for task, samples in by_task.items() if not tasks or task in tasks)
    return whole.model_copy(update={"samples": tuple(chain.from_iterable(kept))})


def _write_synth(spec: str, folder: Path, tasks: Sequence[str], limit: int | None) -> None:
    from provise.benchmarks.synth import TASKS, write_package

    with within("synth"):
        settings = validated(SynthSettings, split_settings(spec)[1])
    per_task = min(settings.per_task, limit or settings.per_task)
    write_package(folder, per_task=per_task, seed=settings.seed, tasks=tasks or TASKS)
