"""The one interface through which a verification tool reaches the rest, and its registry."""

import inspect
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from provise.core.errors import InputError, within
from provise.core.registry import Registry
from provise.core.samples import Benchmark, Question, Sample, Target
from provise.drawings.graph import Reading
from provise.metrics.base import UNVERIFIED
from provise.protocols.protocol import Protocol, compile_protocol, load_protocol
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.verification.figures import (
    Figures,
    Row,
    Summaries,
    ToolTable,
    by_generator,
    cell,
    left_out_notes,
    mean,
    measured_counts,
    with_generators,
)
from provise.verification.inputs import InputImage
from provise.verification.supplied import Hints, SuppliedImages, by_id

TOOLS = Registry("tool")
_NO_TARGET = Target(answer=None, metric=UNVERIFIED)


class Tool:
    """A way to measure images, for `provise verify NAME`. Register a subclass with `@tool`.

    It sets `name`, `title`, `about` and `scorer`, and may replace `figures`, `tables` and `plots`,
    which work on plain data. That much is public. The members after them take our own types, and
    may change.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]  # Its origin and limits. It is shown wherever its figures are.
    # A protocol whose last step gives a `Score`: its file, or the same as a mapping.
    scorer: ClassVar[str | Path | Mapping[str, Any]]

    def figures(self, rows: Sequence[Row]) -> dict[str, Any]:
        """The summary's keys for some lines of `scores.jsonl`: all, and then each generator's."""
        values = [(row["repeat_of"], row["value"]) for row in rows if row["value"] is not None]
        return measured_counts(rows, len(values)) | mean("mean", values)

    def tables(self, summaries: Summaries) -> Iterator[ToolTable]:
        """For the terminal and the report. By default, every number of each generator."""
        sets = by_generator(summaries)
        forms = {
            name: ".0f" if isinstance(value, int) else ".3f"
            for own in sets.values()
            for name, value in own.items()
            if isinstance(value, int | float)
        }
        rows = [["generator", *(name.replace("_", " ") for name in forms)]]
        for generator, own in sets.items():
            rows.append([generator, *(cell(own, name, form) for name, form in forms.items())])
        yield ToolTable("figures", "By generator", rows, left_out_notes(sets))

    def plots(self, figures: Mapping[str, Figures], rows: Mapping[str, Sequence[Row]]) -> str:
        """HTML for the report's Plots, from each generator's figures and rows.

        A row's `link` opens its image in the gallery. Escape any text of the user's.
        """
        return ""

    # What follows is not public. The constructor's keywords are the tool's options, such as `mask`.

    step: ClassVar[type | None] = None  # What one step of any scorer for this tool gives.
    metrics: ClassVar[tuple[str, ...]] = ()  # Its own, which such a scorer is frozen for.
    credit: ClassVar[str] = ""  # Its source and terms, which follow its figures.
    no_scorer: ClassVar[str] = ""  # The error where its scorer needs a judge, and there is none.
    no_plots: ClassVar[str] = ""  # What to do instead, in a report that has none.

    def supply(self, images: Sequence[InputImage]) -> SuppliedImages:
        """By default there is no right or wrong, and each generator is a task."""
        samples = []
        for image in images:
            with within(image.entry.place):
                prompt, metadata = self.prompt_and_metadata(image)
            question = Question(id=image.entry.id, task=image.generator, text=prompt, kind="score")
            metadata = {"generator": image.generator} | image.repeat_of() | metadata
            samples.append(Sample(question=question, target=_NO_TARGET, metadata=metadata))
        benchmark = Benchmark(name=self.name, samples=tuple(samples), tool=self.name)
        return SuppliedImages(benchmark, by_id(images, [image.entry.id for image in images]))

    def prompt_and_metadata(self, image: InputImage) -> tuple[str, Hints]:
        return image.prompt(), {}

    def protocols(
        self, benchmark: Benchmark, hints: Collection[str], *, judged: bool
    ) -> Sequence[Protocol]:
        """How its options say to score. `hints` names what came with the images."""
        return [self.default_protocol()]

    def default_protocol(self) -> Protocol:
        if isinstance(self.scorer, Mapping):
            return compile_protocol(dict(self.scorer), Path(self.name))
        return load_protocol(self.scorer)

    def is_used_by(self, protocol: Protocol) -> bool:
        return any(step.component.output is self.step for step in protocol.parser.steps)

    def check_scorer(self, protocol: Protocol, place: object) -> None:
        """Refuse a `--scorer` that could not give this tool's figures."""
        if self.step and not self.is_used_by(protocol):
            raise InputError(
                f"{place} uses none of {self.name}'s components. Name a scorer that does."
            )

    def connect(self) -> None:
        """Load what `protocols` needs, before any image is paid for."""

    def made_up_hints(self, known: Collection[object], *, blank: bool) -> Hints:
        """What users supply with an image, invented so that a scorer can be frozen.

        `known` holds the values of the steps that need no image.
        """
        return {}

    def feedback(self, question: Question, reading: Reading, evidence: Sequence[str]) -> list[str]:
        """For `--rounds`: how an image missed its instruction. `evidence` is its judge's."""
        return []

    def second_opinion(self) -> Protocol | None:
        """A scorer with a judge, for images that were made with this tool's own feedback."""
        return None

    def columns(self, sample: Sample, result: Result) -> Row:
        """Its part of an image's line in `scores.jsonl`."""
        return {"value": result.prediction, **result.findings}

    def summarise(self, rows: Sequence[Row], folder: RunFolder) -> dict[str, Any]:
        return with_generators(self.figures, rows)


T = TypeVar("T", bound=type[Tool])


def tool(subclass: T) -> T:
    """Register a `Tool` under its `name`."""
    return TOOLS.register(version=1, name=subclass.name)(subclass)


def all_tools() -> list[Tool]:
    return [definition.function() for definition in TOOLS]


def checked_options(name: str | None, **options: object) -> dict[str, object]:
    """The options that were given, if they all belong to this tool."""
    given = {option: value for option, value in options.items() if value is not None}
    for option in given:
        owners = [t.name for t in TOOLS if option in inspect.signature(t.function).parameters]
        if name not in owners:
            flag = option.replace("_", "-")
            raise InputError(f"--{flag} is only for {' and '.join(owners)}. Leave it out.")
    return given


def open_tool(name: str, **options: object) -> Tool:
    opened: Tool = TOOLS[name].function(**checked_options(name, **options))
    return opened
