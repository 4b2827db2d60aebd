"""A separate package, as a user would write one: it imports only `provise.plugin`."""

import numpy as np

from provise.plugin import (
    RGB,
    Canvas,
    Model,
    NoAnswer,
    Picture,
    Reply,
    Request,
    Score,
    Verdict,
    component,
    metric,
    painter,
    provider,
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
