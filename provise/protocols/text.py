"""The text baseline: the same questions, answered in words."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np

from provise.core.answers import PLACE_KINDS, Answer, Kind, Mask, Points, Polyline, Quantity
from provise.core.errors import NoAnswer, within
from provise.core.hashing import digest
from provise.core.paths import library_folder
from provise.core.replies import Reply
from provise.core.samples import Question
from provise.core.schema import Record, validated
from provise.core.yaml_files import read_yaml
from provise.drawings.base import Judge
from provise.drawings.graph import Reading
from provise.language.replies import VERSION, extract
from provise.language.replies.passages import NoAnswerGiven
from provise.language.replies.places import outlines
from provise.metrics.base import METRICS
from provise.models.base import Attachment, Request
from provise.protocols.extractor import Extracted, ask_extractor, fits_extractor
from provise.protocols.freezing import Correction
from provise.protocols.prompts import Prompt
from provise.store.migrations import text_metric_versions
from provise.store.records import TaskRecord

Coordinates = Literal["fractions", "thousandths", "pixels"]
TEXT_FORMAT = "provise.text.v1"


class TextSpec(Record):
    format: Literal["provise.text.v1"] = "provise.text.v1"
    prompt: str
    coordinates: Coordinates = "fractions"
    hints: tuple[str, ...] = ("coordinates", "start_point")
    reader_version: int = VERSION  # In a stored file, the one that it was frozen with.
    extractor: str | None = None


class TextProtocol:
    name = "text"
    can_give_answers = True

    def __init__(self, spec: TextSpec) -> None:
        self.spec = spec
        self._prompt = Prompt(spec.prompt, {})

    @classmethod
    def load(cls, path: Path | None = None, **changes: str) -> "TextProtocol":
        """Ours, or the one that a run stored."""
        path = path or library_folder("protocols") / "text" / "answer.yaml"
        with within(path if not changes else "--coordinates"):
            return cls(validated(TextSpec, read_yaml(path) | changes))

    @property
    def needs_judge(self) -> bool:
        return self.spec.extractor is not None

    def kind_for(self, question: Question) -> Kind:
        return question.kind

    def with_extractor(self, name: str | None) -> "TextProtocol":
        return TextProtocol(self.spec.model_copy(update={"extractor": name}))

    def frozen(self, metrics: Mapping[str, int]) -> tuple[dict[str, Any], str]:
        """The data to store, and its digest."""
        data = self.spec.model_dump(mode="json", exclude_none=True)
        return data, digest([data, dict(metrics)])

    def frozen_metrics(self, tasks: Iterable[TaskRecord]) -> dict[str, int]:
        """The versions of the metrics that a stored run in text began with."""
        latest = {metric.name: metric.version for metric in METRICS}
        return text_metric_versions(tasks, latest, lambda metrics: self.frozen(metrics)[1])

    def corrections(self, metrics: Mapping[str, int]) -> list[Correction]:
        parts = [Correction("text_reader", self.spec.reader_version, VERSION)]
        parts += [Correction(name, own, METRICS[name].version) for name, own in metrics.items()]
        return [part for part in parts if part.frozen_version != part.version]

    def _scale(self, question: Question) -> tuple[tuple[int, int], str]:
        width, height = question.images[0].width, question.images[0].height
        return {
            "fractions": ((1, 1), "as fractions from 0 to 1 of its width and height"),
            "thousandths": ((1000, 1000), "from 0 to 1000 across its width and down its height"),
            "pixels": ((width, height), f"in pixels; it is {width} wide and {height} high"),
        }[self.spec.coordinates]

    def _written(self, points: Any, question: Question) -> Any:
        """Lists of any shape, whose numbers are x and y in turn, on the chosen scale."""
        scale, _ = self._scale(question)
        scaled = np.array(points) * np.resize(scale, np.shape(points))
        return scaled.round(4 if scale == (1, 1) else 1).tolist()

    def request(self, question: Question) -> Request:
        hints = {name: self._written(points, question) for name, points in question.hints.items()}
        if hints or question.kind in PLACE_KINDS:
            hints["convention"] = self._scale(question)[1]
        images = (*question.images, *(option.image for option in question.options if option.image))
        return Request(
            self._prompt.render(question.model_copy(update={"hints": hints})),
            tuple(map(Attachment.of, images)),
            wants="text",
            exact_size=bool(hints) and self.spec.coordinates == "pixels",
            id=question.id,
        )

    def read(self, question: Question, reply: str, extractor: Judge | None = None) -> Reading:
        scale, _ = self._scale(question)
        try:
            return Reading(extract(reply, question, scale), None, {})
        except NoAnswer as finding:
            understood, reason = isinstance(finding, NoAnswerGiven), str(finding)
        if understood or not (extractor and fits_extractor(reply)):
            return Reading(None, reason, {})
        steps: dict[str, object] = {"extractor": Extracted(reason)}
        try:
            return Reading(ask_extractor(extractor, reply, question, scale), None, steps)
        except NoAnswer as finding:
            return Reading(None, str(finding), steps)

    def read_reply(
        self, question: Question, drawn: object, text: str | None, judge: Judge | None
    ) -> Reading:
        return self.read(question, text or "", judge)

    def why_unscorable(self, question: Question) -> None:
        """Words can always be scored."""

    def reply_giving(self, question: Question, answer: Answer, *for_drawings: object) -> Reply:
        """The inverse of `read_reply`, for the controls."""
        return Reply(text=self.write(question, answer))

    def write(self, question: Question, answer: Answer) -> str:
        value: Any = answer.plain()
        if isinstance(answer, Points | Polyline):
            value = self._written(answer.points, question)
        elif answer.kind in ("box", "boxes"):
            value = self._written(value, question)
        elif isinstance(answer, Mask):
            value = [self._written(polygon, question) for polygon in outlines(answer)]
        elif isinstance(answer, Quantity):
            value = f"{np.format_float_positional(answer.value, trim='-')} {answer.unit or ''}"
        return f"Answer: {value if isinstance(value, str) else json.dumps(value)}"
