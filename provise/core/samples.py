"""A sample is a question, which everything may see, and a target, which only scoring may."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from pydantic import Field, JsonValue

from provise.core.answers import Kind, Mask, TaggedAnswer
from provise.core.hashing import digest
from provise.core.meanings import HINT, Meaning, RoutedBy
from provise.core.schema import Record


class ImageFile(Record):
    """An image on disk that is known to decode. The size is as a viewer shows it."""

    path: Path
    digest: str
    width: int
    height: int
    suffix: str = ".png"  # By its content, whatever the file is called.
    label: str | None = None


class Option(Record):
    label: str
    text: str
    image: ImageFile | None = None


class Question(Record):
    """All that a prompt, a model or a parser is told. `images[0]`, if any, is the source."""

    id: str
    task: str
    text: str
    kind: Kind
    images: tuple[ImageFile, ...] = ()
    options: tuple[Option, ...] = ()
    hints: dict[str, JsonValue] = Field(default_factory=dict)

    def words_of(self, label: str) -> str | None:
        """None if a drawing showed something that no option says."""
        return next((option.text for option in self.options if option.label == label), None)


class Target(Record):
    """The truth, and how to score against it.

    `answer` is None where the truth is withheld, and a mask where any point inside it is right.
    `geometry` is the true state, where the answer alone is only a label.
    `defaults` are our own settings for a metric that the record did not name.
    `walls` is what a path may not touch.
    """

    answer: TaggedAnswer | None
    metric: str
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    defaults: dict[str, JsonValue] = Field(default_factory=dict)
    geometry: dict[str, JsonValue] = Field(default_factory=dict)
    walls: Mask | None = None


class HintField(Record):
    """A hint that a record holds under another name. Every record must have it."""

    field: str


def fields_of(hints: Iterable[str]) -> dict[str, str]:
    """For each of a protocol's hints, the key of `metadata` that holds it."""
    needs = hints if isinstance(hints, Mapping) else dict.fromkeys(hints)
    return {
        name: need.field if isinstance(need, HintField) else name for name, need in needs.items()
    }


def given_places(hints: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """The points that a question is about, each with its label."""
    start = [("start", hints["start_point"])] if hints.get("start_point") else []
    return [*zip(ascii_uppercase, hints.get("coordinates") or (), strict=False), *start]


class Sample(Record):
    """One record of a benchmark. A protocol may declare keys of `metadata` as its hints."""

    question: Question
    target: Target
    metadata: dict[str, JsonValue] = Field(default_factory=dict)
    hints_from_truth: tuple[str, ...] = ()
    unmapped: tuple[str, ...] = Field((), description="Keys of `metadata` that an import added.")
    meaning: Meaning | None = None
    routed_by: RoutedBy | None = Field(None, description="Who chose its protocol, in a run.")

    def asked(self, hints: Iterable[str], enclosed: Mapping[str, JsonValue] = {}) -> Question:
        """The question, with the named hints and nothing else of the metadata.

        `enclosed` holds further hints, which came with a reply.
        """
        known = {**self.metadata, **enclosed}
        known[HINT] = self.meaning.model_dump(exclude_defaults=True) if self.meaning else None
        given = {name: known[f] for name, f in fields_of(hints).items() if known.get(f) is not None}
        return self.question.model_copy(update={"hints": given})

    def with_paths(self, path_of: Callable[[ImageFile], Path]) -> "Sample":
        """The same sample, with each of its images at another path."""

        def moved(image: ImageFile) -> ImageFile:
            return image.model_copy(update={"path": path_of(image)})

        images = tuple(map(moved, self.question.images))
        options = tuple(
            option.model_copy(update={"image": option.image and moved(option.image)})
            for option in self.question.options
        )
        question = self.question.model_copy(update={"images": images, "options": options})
        return self.model_copy(update={"question": question})

    def digest(self) -> str:
        """Covers what is asked and what is right, and not where the files lie."""
        question, target = self.question, self.target
        images = [(image.digest, image.label) for image in question.images]
        options = [(o.label, o.text, o.image and o.image.digest) for o in question.options]
        asked = (question.id, question.task, question.text, question.kind, images, options)
        truth = (target.answer and target.answer.plain(), target.metric, target.settings)
        walls = [target.walls.plain()] if target.walls else []
        mapped = {key: value for key, value in self.metadata.items() if key not in self.unmapped}
        return digest([asked, truth, mapped, *walls])


class Official(Record):
    """A benchmark's own headline figure: a mean of task scores, with weights that sum to 1."""

    name: str
    weights: dict[str, float]


class Origin(Record):
    """What is to be said beside every score from a package."""

    revision: str | None = Field(None, description="Of the download from the Hub.")
    left_out: dict[str, int] = Field(default_factory=dict, description="Invalid records, by cause.")
    differs: tuple[str, ...] = Field((), description="How the benchmark's own scorer differs.")

    def notes(self) -> list[str]:
        count = sum(self.left_out.values())
        missing = f"{count} of the benchmark's records are missing: its import left them out."
        return [*[missing] * bool(count), *self.differs]


class Benchmark(Record):
    """Samples, with the protocol that the benchmark names for a task and the task's level."""

    name: str
    samples: tuple[Sample, ...]
    all_ids: tuple[str, ...] = Field((), description="Of its whole package, selected or not.")
    routes: dict[str, str] = Field(default_factory=dict)
    fallbacks: dict[str, tuple[str, ...]] = Field(
        default_factory=dict, description="Task → the rest of its route, if that is a list."
    )
    levels: dict[str, str] = Field(default_factory=dict)
    unsupported: dict[str, str] = Field(default_factory=dict, description="Task → the reason.")
    official: Official | None = None
    origin: Origin | None = None
    tool: str | None = Field(None, description="The verification tool whose figures it has.")

    def with_views(self, most: int) -> "Benchmark":
        """With at most so many views in each question: its first, and others at even steps."""

        def thinned(sample: Sample) -> Sample:
            views = sample.question.images
            kept = tuple(views[round(n * (len(views) - 1) / max(most - 1, 1))] for n in range(most))
            return sample.model_copy(
                update={"question": sample.question.model_copy(update={"images": kept})}
            )

        if not (over := {s.question.id for s in self.samples if len(s.question.images) > most}):
            return self
        origin = self.origin or Origin()
        note = f"Of {len(over)} questions' views, only {most} each were sent (--max-views)."
        samples = tuple(thinned(s) if s.question.id in over else s for s in self.samples)
        origin = origin.model_copy(update={"differs": (*origin.differs, note)})
        return self.model_copy(update={"samples": samples, "origin": origin})

    def by_task(self) -> dict[str, list[Sample]]:
        tasks: dict[str, list[Sample]] = {}
        for sample in self.samples:
            tasks.setdefault(sample.question.task, []).append(sample)
        return tasks

    def digest(self) -> str:
        return digest(sorted(sample.digest() for sample in self.samples))
