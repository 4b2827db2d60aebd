"""A short file that describes a task, for building a protocol before there is a benchmark."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, JsonValue

from provise.benchmarks.package_records import (
    USUAL_METRIC,
    PackageRecord,
    require_stills,
    to_sample,
)
from provise.benchmarks.truth import ANSWER_TYPES
from provise.builder.validation.metric_check import MetricUse, require_fit
from provise.core.errors import InputError, UnsupportedError, unknown, within
from provise.core.samples import Benchmark, Sample, Target
from provise.core.schema import Record, validated
from provise.core.yaml_files import read_yaml, read_yaml_as
from provise.metrics.base import UNVERIFIED
from provise.protocols.protocol import SUFFIXES
from provise.vision.images import IMAGE_SUFFIXES, inspect_image

Texts = Annotated[Sequence[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class TaskFile(Record):
    task: str | None = None
    description: str = Field(min_length=1)
    question: Texts = ()
    answer: str
    choices: list[JsonValue] = Field(default_factory=list)
    metric: str | None = None
    metric_config: dict[str, JsonValue] = Field(default_factory=dict)
    hints: dict[str, JsonValue] = Field(default_factory=dict)
    input: str = "image"
    images: Texts = ()


def is_task_file(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES or not path.is_file() or path.stem == "benchmark":
        return False
    return not read_yaml(path).keys() & {"data_file", "schema_version", "format"}


def read_task_file(path: Path) -> tuple[Benchmark, str]:
    """The task as a benchmark with no truths, and its description."""
    spec = read_yaml_as(TaskFile, path)
    task = spec.task or path.stem
    with within(path):
        try:
            samples = tuple(_sample(spec, task, *each) for each in enumerate(_images(spec, path)))
        except UnsupportedError as error:
            return Benchmark(name=task, samples=(), unsupported={task: str(error)}), ""
    return Benchmark(name=task, samples=samples), spec.description


def _images(spec: TaskFile, file: Path) -> list[Path]:
    """Each entry is an image, or a folder of them."""
    require_stills(spec.input, *spec.images)
    found = []
    for place in (file.parent / name.replace("\\", "/") for name in spec.images):
        inside = sorted(p for p in place.glob("[!.]*") if p.suffix.lower() in IMAGE_SUFFIXES)
        found += inside if place.is_dir() else [place]
    if not found:
        raise InputError("`images` names no image. List a few that are typical of the task.")
    return found


def _sample(spec: TaskFile, task: str, number: int, image: Path) -> Sample:
    """Read as a package's record is, so that kinds, choices and hints mean the same."""
    if (kind := ANSWER_TYPES.get(spec.answer.strip().lower())) is None:
        raise unknown("`answer`", spec.answer, ANSWER_TYPES)
    if (kind == "choice") != bool(spec.choices):
        raise InputError("`choices` go with `answer: choice`, which needs them.")
    questions = spec.question or [spec.description]
    record: dict[str, Any] = {
        "schema_version": "genbench.v1",
        "id": f"{task}-{number + 1}",
        "task": task,
        "question": questions[number % len(questions)],
        "answer": None,
        "answer_type": spec.answer,
        "choices": spec.choices,
        "image_path": str(image),
        "metadata": spec.hints,
        "evaluation": {"metric": UNVERIFIED},
    }
    sample = to_sample(validated(PackageRecord, record), lambda name: inspect_image(Path(name)))
    metric = spec.metric or USUAL_METRIC[sample.question.kind]
    if metric != UNVERIFIED:
        require_fit(MetricUse(name=metric, settings=spec.metric_config), [sample.question])
    target = Target(answer=None, metric=metric, settings=spec.metric_config)
    return sample.model_copy(update={"target": target})
