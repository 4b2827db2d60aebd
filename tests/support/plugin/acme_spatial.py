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
    """The share of the image's height that is filled with yellow from the bottom."""
    red, green, blue = drawn.rgb.astype(int).transpose(2, 0, 1)
    rows = (np.minimum(red, green) - blue > 110).mean(axis=1) > 0.5
    if not rows.any():
        raise NoAnswer("there is no yellow gauge")
    return Score(value=float(rows.mean()))


@painter(version=1)
def gauge(canvas: Canvas, answer: Score) -> RGB:
    """Fill the image with yellow from the bottom."""
    image = canvas.source.copy()
    image[-max(2, round(answer.value * len(image))) :] = (255, 255, 0)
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
