"""Questions about a made-up scene, and drawings of it that owe nothing to the painters."""

from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from provise.core.samples import ImageFile, Option, Question
from provise.drawings.base import Canvas
from provise.protocols.protocol import Protocol, load_protocol
from tests.support.packages import scene

SIZE = (640, 400)
MAGENTA, CYAN = "#FF00FF", "#00FFFF"
sizes = st.tuples(st.integers(200, 900), st.floats(0.4, 2.5)).map(
    lambda drawn: (round(drawn[0] * drawn[1] ** 0.5), round(drawn[0] / drawn[1] ** 0.5))
)
seeds = st.integers(0, 10_000)


def asking(kind, *options, size=SIZE, text="Where is it?", **hints):
    image = ImageFile(path=Path("source.png"), digest="", width=size[0], height=size[1])
    options = tuple(Option(label=chr(65 + n), text=words) for n, words in enumerate(options))
    return Question(
        id="q", task="t", text=text, kind=kind, images=(image,), options=options, hints=hints
    )


def recoloured(protocol, seed):
    """The same protocol, with its marks in other colours."""
    palette = np.roll(["#FF0000", "#00FF00", "#0000FF", "#FFFF00", CYAN, MAGENTA], seed).tolist()
    marks = dict(zip(protocol.spec.marks, palette, strict=False))
    return Protocol(protocol.spec.model_copy(update={"marks": marks}))


def round_trip(protocol, question, answer, seed):
    """Paint an answer in some colours and read it back. The bare source must give none."""
    protocol = recoloured(load_protocol(protocol), seed)
    source = scene(seed, (question.images[0].width, question.images[0].height))
    protocol.check(question)
    assert protocol.read(question, source, source).answer is None
    drawn = protocol.paint(Canvas(source, question, np.random.default_rng(seed)), answer)
    reading = protocol.read(question, source, drawn)
    assert reading.answer is not None, reading.reason
    return reading.answer


def sketched(image, draw):
    sheet = Image.fromarray(image)
    draw(ImageDraw.Draw(sheet))
    return np.asarray(sheet)


def read_sketch(protocol, question, draw, source=None):
    source = scene(1, SIZE) if source is None else source
    return load_protocol(protocol).read(question, source, sketched(source, draw))
