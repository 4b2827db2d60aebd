"""Choose the questions and metrics that a protocol is certified on. Truths stop here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from provise.benchmarks.sources import open_benchmark
from provise.benchmarks.synth import TASKS
from provise.builder.validation.made_up_questions import made_up_questions, refusal
from provise.builder.validation.metric_check import MetricUse, commonest_metrics, default_metrics
from provise.core.errors import InputError, MissingExtraError
from provise.core.files import write_whole
from provise.core.samples import Benchmark, ImageFile, Question, Sample
from provise.core.workers import parallel_map
from provise.protocols.protocol import Protocol
from provise.protocols.router import library_name
from provise.vision.images import encode, inspect_image, load, resize

# Synth renders one size. These are those of photos, screens, phones and thumbnails.
SHAPES = ((512, 384), (768, 432), (384, 512), (480, 480), (320, 240), (900, 600), (840, 360))
MOST_SCENES = 28
_SCENERY, _WITH_CANDIDATES = "grounding", "navigation"


@dataclass(frozen=True)
class TrialQuestions:
    benchmark: str
    questions: Sequence[Question]
    metrics: Sequence[MetricUse]

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(question.task for question in self.questions))


def _misfit(protocol: Protocol, samples: Sequence[Sample]) -> str | None:
    for sample in samples:
        if why := protocol.misfit(sample.asked(protocol.spec.hints)):
            return f"task {sample.question.task!r}: {why}"
    return None


def _is_meant_for(protocol: Protocol, task: str, benchmark: Benchmark) -> bool:
    names = {task, library_name(task)}
    return benchmark.routes.get(task) == protocol.name or bool(names & set(protocol.spec.tasks))


def samples_for(protocol: Protocol, benchmark: Benchmark, *, whole: bool = False) -> list[Sample]:
    """Of the tasks that the protocol is meant for, or else all that it fits. With `whole`, all."""
    tasks = benchmark.by_task()
    misfits = {task: why for task in tasks if (why := _misfit(protocol, tasks[task]))}
    fitting = [task for task in tasks if task not in misfits]
    if not fitting or (whole and misfits):
        opening = f"the protocol {protocol.name} does not fit {benchmark.name}:"
        advice = "Name another protocol or task, or leave out --bench and --task."
        raise InputError("\n".join([opening, *misfits.values(), advice]))
    meant = [] if whole else [task for task in fitting if _is_meant_for(protocol, task, benchmark)]
    return [sample for task in meant or fitting for sample in tasks[task]]


def from_benchmark(
    protocol: Protocol, benchmark: Benchmark, *, whole: bool = False
) -> TrialQuestions:
    samples = samples_for(protocol, benchmark, whole=whole)
    questions = [sample.asked(protocol.spec.hints) for sample in samples]
    return TrialQuestions(benchmark.name, questions, commonest_metrics(samples))


@contextmanager
def from_synth(protocol: Protocol, samples: int, seed: int) -> Iterator[TrialQuestions]:
    """Synth's own task for the protocol, or else made-up questions, at many sizes and aspects."""
    synth = f"synth,per_task={min(max(samples, 2), MOST_SCENES)},seed={seed}"
    with open_benchmark(synth, ["trajectory"], 1) as cheapest:
        meant = [task for task in TASKS if _is_meant_for(protocol, task, cheapest)]
    misfits = []
    for task in (*meant, _SCENERY, _WITH_CANDIDATES):
        with open_benchmark(synth, [task]) as benchmark, TemporaryDirectory() as folder:
            try:
                if task in meant and not _misfit(protocol, benchmark.samples):
                    found = from_benchmark(protocol, benchmark)
                else:
                    found = _made_up(protocol, benchmark, seed)
            except MissingExtraError:
                raise
            except InputError as error:
                misfits.append(error)
                continue
            reshape = partial(_reshaped, protocol, Path(folder))
            yield replace(found, questions=parallel_map(reshape, enumerate(found.questions, seed)))
            return
    raise misfits[0]


def _made_up(protocol: Protocol, scenes: Benchmark, seed: int) -> TrialQuestions:
    questions = made_up_questions(protocol, [sample.question for sample in scenes.samples], seed)
    return TrialQuestions("synth", questions, default_metrics(protocol, questions))


def _reshaped(protocol: Protocol, folder: Path, numbered: tuple[int, Question]) -> Question:
    """Hints are in 0–1, so they hold at any shape."""
    number, question = numbered

    def copy(image: ImageFile) -> ImageFile:
        path = folder / str(number) / image.path.name
        write_whole(path, encode(resize(load(image.path), *SHAPES[number % len(SHAPES)])))
        return inspect_image(path).model_copy(update={"label": image.label})

    options = [o.model_copy(update={"image": o.image and copy(o.image)}) for o in question.options]
    images = map(copy, question.images)
    changed = question.model_copy(update={"images": tuple(images), "options": tuple(options)})
    # Stretching spoils a source whose own marks are part of the question, such as rings.
    return question if refusal(protocol, changed) else changed
