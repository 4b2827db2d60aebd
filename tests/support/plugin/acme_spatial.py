"""A separate package, as a user would write one: it imports only `provise.plugin`."""

from dataclasses import dataclass
from html import escape

import numpy as np

from provise.plugin import (
    RGB,
    Canvas,
    Informative,
    Model,
    NoAnswer,
    Picture,
    Reply,
    Request,
    Score,
    Tool,
    Verdict,
    component,
    metric,
    painter,
    provider,
    tool,
)


@component(version=1)
def gauge_level(drawn: Picture) -> Score:
    """The yellow share of a yellow and blue gauge."""
    red, green, blue = drawn.rgb.astype(int).transpose(2, 0, 1)
    full, empty = np.minimum(red, green) - blue > 150, blue - np.maximum(red, green) > 150
    if (full | empty).mean() < 0.15:
        raise NoAnswer("there is no gauge")
    return Score(value=round(full.sum() / (full | empty).sum(), 2))


@painter(version=1)
def gauge(canvas: Canvas, answer: Score) -> RGB:
    """A wide band across the middle: yellow from the left up to the level, and blue beyond it."""
    image = canvas.source.copy()
    band = image[len(image) // 3 : -len(image) // 3]
    band[:] = (0, 0, 255)
    band[:, : round(answer.value * band.shape[1])] = (255, 255, 0)
    return image


@metric(version=1)
def near_level(prediction: Score, truth: Score, *, tolerance: float = 0.1) -> Verdict:
    """1 if the levels differ by at most `tolerance`."""
    return Verdict.of(abs(prediction.value - truth.value) <= tolerance)


class Silent(Model):
    def send(self, request: Request) -> Reply:
        return Reply(text="I cannot draw.")


@provider(version=1)
def silent(name: str) -> Model:
    """A stand-in that never draws."""
    return Silent()


@dataclass(frozen=True)
class Tones(Informative):
    mean: float
    brightest: float

    def findings(self) -> dict[str, float]:
        return {"brightest": self.brightest}


@component(version=1)
def tones(drawn: Picture) -> Tones:
    """The mean and the highest level of an image, in 0–1."""
    if drawn.rgb.min() == drawn.rgb.max():
        raise NoAnswer("the image is blank")
    return Tones(float(drawn.rgb.mean() / 255), float(drawn.rgb.max() / 255))


@component(version=1)
def mean_tone(tones: Tones) -> Score:
    """The mean level."""
    return Score(value=round(tones.mean, 6))


EXPOSURE = {
    "name": "exposure",
    "prompt": "{{ question }}",
    "parser": {"steps": [{"id": "tones", "use": "tones"}, {"id": "mean", "use": "mean_tone"}]},
}


@tool
class Exposure(Tool):
    name, title, about = "exposure", "Exposure", "How light images are. An example of a tool."
    scorer = EXPOSURE

    def figures(self, rows):
        return super().figures(rows) | {"clipped": sum(row.get("brightest") == 1 for row in rows)}

    def plots(self, figures, rows):
        bars = (
            f'<a href="{escape(row["link"])}"><meter value="{row["value"] or 0}"></meter></a>'
            for own in rows.values()
            for row in own
        )
        return f'<section class="panel">{"".join(bars)}</section>'
