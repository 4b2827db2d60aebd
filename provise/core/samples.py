"""A sample is a question, which everything may see, and a target, which only scoring may."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import Field, JsonValue

from provise.core.answers import Kind, TaggedAnswer
from provise.core.schema import Record


class ImageFile(Record):
    """An image on disk that is known to decode. The size is as a viewer shows it."""

    path: Path
    digest: str
    width: int
    height: int
    label: str | None = None


class Option(Record):
    label: str
    text: str
    image: ImageFile | None = None


class Question(Record):
    """All that a prompt, a model or a parser is told. `images[0]` is the source."""

    id: str
    task: str
    text: str
    kind: Kind
    images: tuple[ImageFile, ...] = ()
    options: tuple[Option, ...] = ()
    hints: dict[str, JsonValue] = Field(default_factory=dict)


class Target(Record):
    """The truth, and how to score against it.

    `answer` is None where the truth is withheld, and a mask where any point inside it is right.
    `geometry` lets a painter draw the true state where the answer alone is only a label.
    """

    answer: TaggedAnswer | None
    metric: str
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    geometry: dict[str, JsonValue] = Field(default_factory=dict)


class Sample(Record):
    """One record of a benchmark. A protocol may declare keys of `metadata` as its hints."""

    question: Question
    target: Target
    metadata: dict[str, JsonValue] = Field(default_factory=dict)
    hints_from_truth: tuple[str, ...] = ()

    def asked(self, hints: Iterable[str]) -> Question:
        """The question, with the named hints and nothing else of the metadata."""
        given = {name: self.metadata[name] for name in hints if self.metadata.get(name) is not None}
        return self.question.model_copy(update={"hints": given})
