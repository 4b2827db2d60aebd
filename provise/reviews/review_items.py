"""One thing to label, and all that the page is told about it.

The page gets no id, no file name, no model, no truth and no result. The one exception is the
overlay of a reading that is too hard to enter by hand.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from provise.core.answers import PLACE_KINDS, Kind, run_length_pixels
from provise.core.errors import InputError
from provise.core.samples import Question, given_places
from provise.core.schema import Record
from provise.drawings.alignment import SIDE
from provise.language.rules import understood
from provise.reviews.label_answers import read_drawn
from provise.reviews.reviewed_run import ReviewedDrawing
from provise.store.labels import Key, Label, LabelFile
from provise.vision.arrays import with_area
from provise.vision.images import encode, load, shrink
from provise.vision.registration import register

_LONGEST_SIDE = 2048
_QUALITY = 95
_BY_NAME = ("accuracy", "exact_match")  # Under these, only a named direction can be right.


class ReviewerEntry(Record):
    """What the page sends: an answer, or a verdict on the overlay."""

    drawn: Any = None
    overlay: Literal["accept", "reject"] | None = None


@dataclass(frozen=True)
class ReviewItem:
    """A drawing to read; or, without one, a question to answer."""

    file: LabelFile
    question: Question
    metric: str
    drawing: ReviewedDrawing | None = None
    picked: bool = False

    @property
    def _key(self) -> Key:
        if self.drawing is None:
            return self.question.id, 0, None, self.picked
        return self.question.id, self.drawing.result.repeat, self.drawing.attempt, self.picked

    @property
    def _digest(self) -> str | None:
        return self.drawing.digest if self.drawing else None

    @property
    def _kind(self) -> Kind:
        return self.drawing.kind if self.drawing else self.question.kind

    @property
    def _shows_overlay(self) -> bool:
        """Nobody can copy a mask by hand, or turn written coordinates into clicks."""
        if self.drawing is None:
            return False
        return self._kind == "mask" or (self._kind in PLACE_KINDS and self.drawing.image is None)

    @property
    def label(self) -> Label | None:
        """None also if the drawing has been replaced since."""
        label = self.file.labels.get(self._key)
        return label if label and label.reply_digest == self._digest else None

    def save(self, entry: ReviewerEntry, reviewer: str) -> None:
        drawn = None
        if entry.overlay:
            if not (self.drawing and self._shows_overlay):
                raise InputError("this has no overlay to accept or reject. Enter what is drawn.")
            drawn = self.drawing.result.prediction if entry.overlay == "accept" else None
        elif entry.drawn is not None:
            drawn = read_drawn(entry.drawn, self.question, self._kind).plain()
        name, repeat, attempt, picked = self._key
        self.file.add(
            Label(
                id=name,
                repeat=repeat,
                attempt=attempt,
                drawn=drawn,
                reviewer=reviewer,
                picked=picked,
                blind=not self._shows_overlay,
                rejected=entry.overlay == "reject",
                reply_digest=self._digest,
                at=datetime.now(UTC).isoformat(timespec="microseconds"),
            )
        )

    def pictures(self) -> dict[str, Path]:
        """By the names that the page knows them under."""
        files = {f"input-{n}": image.path for n, image in enumerate(self.question.images)}
        for number, option in enumerate(self.question.options):
            if option.image:
                files[f"choice-{number}"] = option.image.path
        if self.drawing and self.drawing.image:
            files["drawing"] = self.drawing.image
        return files

    def picture(self, name: str) -> bytes:
        """Its pixels alone: the file's own tags often name the generator."""
        return encode(shrink(load(self.pictures()[name]), _LONGEST_SIDE), ".jpg", _QUALITY)

    def shown(self) -> dict[str, Any]:
        question, drawing, entry = self.question, self.drawing, self._entry
        given = given_places(question.hints)
        shown: dict[str, Any] = {
            "question": question.text,
            "entry": entry,
            "inputs": [image.label for image in question.images],
            "options": [
                {"label": option.label, "text": option.text, "pictured": bool(option.image)}
                for option in question.options
            ],
            "given": given,
        }
        if drawing is None:
            return shown
        shown["prompt"] = drawing.result.prompt
        if entry == "overlay":
            shown["overlay"] = _overlay(drawing.result.prediction, self._kind)
        if drawing.image is None:
            return shown | {"text": drawing.result.text}
        placed = bool(given) or entry in (*PLACE_KINDS, "point", "angle", "overlay")
        return shown | {"to_source": self._to_source(drawing.image, placed).tolist()}

    @property
    def _entry(self) -> str:
        if self._shows_overlay:
            return "overlay"
        if self._kind == "points":
            return "points" if self._asks_for_several else "point"
        return "angle" if self._kind == "direction" and self.metric not in _BY_NAME else self._kind

    @property
    def _asks_for_several(self) -> bool:
        """By its words alone: the number of true points would give the answer away."""
        meaning = understood(self.question)
        return meaning is not None and meaning.form == "several_points"

    def _to_source(self, drawn: Path, needed: bool) -> np.ndarray:
        """From a click on the drawing to the source. The page shows it on both, as a check."""
        if not (needed and self.question.images):
            return np.eye(3)
        source, drawing = (with_area(load(p), SIDE) for p in (self.question.images[0].path, drawn))
        return np.asarray(register(source, drawing).to_source)


def _overlay(reading: Any, kind: Kind) -> dict[str, Any]:
    if reading is None or kind != "mask":
        return {"kind": kind, "answer": reading}
    pixels = run_length_pixels(reading)
    outlines, _ = cv2.findContours(pixels, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    polygons = [((line[:, 0] + 0.5) / pixels.shape[::-1]).round(4).tolist() for line in outlines]
    return {"kind": kind, "answer": polygons}
